"""The hub's many failures, reduced to a few clear ones that come within seconds."""

import errno
import logging
import os
import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from realm_cli.errors import RealmError

T = TypeVar("T")

ANSWER_WAIT = "HF_HUB_ETAG_TIMEOUT"
TRANSFER_WAIT = "HF_HUB_DOWNLOAD_TIMEOUT"
_DEFAULT_WAITS = {ANSWER_WAIT: 3, TRANSFER_WAIT: 4}  # seconds
_ACCESS_HINT = "Check the name; for a private or gated repository, log in with `hf auth login`."
_DISK_FAULTS = (errno.ENOSPC, errno.EACCES, errno.EROFS, errno.EDQUOT)


class HubRefusal(RealmError):
    """The hub answered 403 or 404, so unlike after a time-out, trying again will not help."""


class Setback(RealmError):
    """A fault that passes, so that what has been downloaded is worth keeping."""


class HubOutOfReach(Setback):
    """There is no network, or HF_HUB_OFFLINE is set."""


def patience(variable: str) -> float:
    """The seconds to wait: the user's own, if the client's variable is set."""
    chosen = os.environ.get(variable, "")
    seconds = int(chosen) if chosen.isdecimal() else 0
    return min(seconds or _DEFAULT_WAITS[variable], threading.TIMEOUT_MAX)


def in_time(request: Callable[[], T], variable: str = ANSWER_WAIT) -> T:
    """A socket's time-out would not do: it leaves out the name look-up, and starts anew for each address."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(request())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result.result(patience(variable))


def require_space(folder: Path, needed: int, purpose: str, variable: str = "REALM_HOME") -> None:
    existing = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    free = shutil.disk_usage(existing).free
    if free < needed:
        raise Setback(
            f"{purpose} needs {size_in_words(needed)} in {folder}, which has {size_in_words(free)} free.",
            f"Free some space, or set {variable} to a folder on a larger disk.",
        )


def size_in_words(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


@contextmanager
def plain_errors(subject: str, variable: str = ANSWER_WAIT) -> Iterator[None]:
    log = logging.getLogger("huggingface_hub")
    level = log.level
    log.setLevel(logging.ERROR)  # it would write across the progress bar
    try:
        yield
    except RealmError:
        raise
    except Exception as error:  # the client's and its HTTP library's share no base
        if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
            raise
        raise _explained(error, subject, variable) from error
    finally:
        log.setLevel(level)


def _explained(error: Exception, subject: str, variable: str) -> RealmError:
    from huggingface_hub.errors import HFValidationError, OfflineModeIsEnabled

    causes = list(_causes(error))
    statuses = (getattr(getattr(cause, "response", None), "status_code", 0) for cause in causes)
    status = next((status for status in statuses if status >= 400), None)
    if status in (403, 404):
        return HubRefusal(f"Hugging Face refused {subject} (HTTP {status}).", _ACCESS_HINT)
    if status == 401:  # also its answer for a repository that does not exist, or a token that has expired
        return RealmError(f"Hugging Face does not show {subject} to you (HTTP 401).", _ACCESS_HINT)
    if status:
        return Setback(f"Hugging Face could not serve {subject} (HTTP {status}).", "Try again later.")
    if isinstance(error, HFValidationError):
        return RealmError(f"{subject} is not a Hugging Face repository's name.", "Write it as owner/repo.")
    if any(isinstance(cause, OfflineModeIsEnabled) for cause in causes):
        return HubOutOfReach(f"{subject} is not on disk and HF_HUB_OFFLINE is set.", "Unset it to download.")
    hint = "Check the network and try again: what has arrived is kept."
    if any("Timeout" in type(cause).__name__ for cause in causes):
        reason = f"no answer in {patience(variable):.0f} seconds"
        hint += f" On a slow line, set {variable}=60."
    else:
        reason = str(causes[-1]).partition("\n")[0].rstrip(".") or type(causes[-1]).__name__
    return HubOutOfReach(f"Could not fetch {subject} from Hugging Face: {reason}.", hint)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
