"""Files from one Hugging Face repository, with the hub's many failures reduced to a few clear ones."""

import errno
import io
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from realm_cli.errors import RealmError
from realm_cli.progress import Reporter

_WORTH_A_BAR = 5_000_000  # bytes
_ACCESS_HINT = "Check the name; for a private or gated repository, log in with `hf auth login`."
_DISK_FAULTS = (errno.ENOSPC, errno.EACCES, errno.EROFS, errno.EDQUOT)


class HubRefusal(RealmError):
    """The hub answered 403 or 404, so unlike after a time-out, trying again will not help."""


class HubOutOfReach(RealmError):
    """There is no network, or HF_HUB_OFFLINE is set."""


@dataclass(frozen=True)
class Repository:
    name: str
    revision: str | None
    folder: Path  # where downloads go
    reporter: Reporter

    def list_files(self) -> list[str]:
        import huggingface_hub

        try:
            with _plain_errors(self.name):
                return huggingface_hub.HfApi().list_repo_files(self.name, revision=self.revision)
        except HubOutOfReach:
            if files := self._shared_files():
                return files
            raise

    def locate(self, file: str) -> Path | int:
        """The file, if the shared Hugging Face cache holds it; otherwise the size of its download."""
        import huggingface_hub as hub

        if self.revision and (shared := self.shared_copy(file)):
            return shared
        try:
            with _plain_errors(f"{self.name}/{file}"):
                # This fails at once where a download would retry for half a minute.
                metadata = hub.get_hf_file_metadata(hub.hf_hub_url(self.name, file, revision=self.revision))
        except HubOutOfReach:
            if shared := self.shared_copy(file):  # the latest that was seen
                return shared
            raise
        return self.shared_copy(file, metadata.commit_hash) or metadata.size or 0

    def download(self, file: str) -> Path:
        """The file in `folder`, or in the shared cache."""
        from huggingface_hub import hf_hub_download

        if isinstance(found := self.locate(file), Path):
            return found
        task, size = f"Downloading {file}", found
        require_space(self.folder, size, task)
        bar = _bar_class(self.reporter if size >= _WORTH_A_BAR else Reporter(), task, size)
        with _plain_errors(f"{self.name}/{file}"):
            return Path(
                hf_hub_download(
                    self.name, file, revision=self.revision, local_dir=self.folder, tqdm_class=bar
                )
            )

    def has(self, file: str) -> bool:
        try:
            self.locate(file)
        except HubRefusal:
            return False
        return True

    def shared_copy(self, file: str, commit: str | None = None) -> Path | None:
        import huggingface_hub

        found = huggingface_hub.try_to_load_from_cache(self.name, file, revision=commit or self.revision)
        return Path(found) if isinstance(found, str) else None

    def _shared_files(self) -> list[str]:
        from huggingface_hub import CacheNotFound, constants, scan_cache_dir

        with suppress(CacheNotFound):
            for cached in scan_cache_dir(constants.HF_HUB_CACHE).repos:
                if (cached.repo_type, cached.repo_id) == ("model", self.name) and "main" in cached.refs:
                    main = cached.refs["main"]
                    return [file.file_path.relative_to(main.snapshot_path).as_posix() for file in main.files]
        return []


def require_space(folder: Path, needed: int, purpose: str) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise RealmError(
            f"{purpose} needs {needed / 1e9:.1f} GB in {folder.parent}, which has {free / 1e9:.1f} GB free.",
            "Free some space, or set REALM_HOME to a folder on a larger disk.",
        )


def _bar_class(reporter: Reporter, task: str, size: int) -> Any:
    """The client reports progress to a tqdm class. This one draws nothing and tells `reporter`."""
    from tqdm import tqdm

    furthest = 0

    class Bar(tqdm):
        monitor_interval = 0  # or each class starts a thread that never ends

        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})
            if not furthest:
                reporter.progress(task, 0, size, in_bytes=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.n += n
            # The client may keep two bars for one file, of bytes received and of bytes written.
            if (done := min(int(self.n), size)) > furthest:
                furthest = done
                reporter.progress(task, done, size, in_bytes=True)

    return Bar


@contextmanager
def _plain_errors(subject: str) -> Iterator[None]:
    log = logging.getLogger("huggingface_hub")
    level = log.level
    log.setLevel(logging.ERROR)  # it would log each retry across the progress bar
    try:
        yield
    except RealmError:
        raise
    except Exception as error:  # the client's, its HTTP library's and its Xet library's share no base
        if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
            raise
        raise _explained(error, subject) from error
    finally:
        log.setLevel(level)


def _explained(error: Exception, subject: str) -> RealmError:
    from huggingface_hub.errors import HFValidationError, OfflineModeIsEnabled

    causes = list(_causes(error))
    statuses = (getattr(getattr(cause, "response", None), "status_code", 0) for cause in causes)
    status = next((status for status in statuses if status >= 400), None)
    if status in (403, 404):
        return HubRefusal(f"Hugging Face refused {subject} (HTTP {status}).", _ACCESS_HINT)
    if status == 401:  # also its answer for a repository that does not exist, or a token that has expired
        return RealmError(f"Hugging Face does not show {subject} to you (HTTP 401).", _ACCESS_HINT)
    if status:
        return RealmError(f"Hugging Face could not serve {subject} (HTTP {status}).", "Try again later.")
    if isinstance(error, HFValidationError):
        return RealmError(f"{subject} is not a Hugging Face repository's name.", "Write it as owner/repo.")
    if any(isinstance(cause, OfflineModeIsEnabled) for cause in causes):
        return HubOutOfReach(f"{subject} is not on disk and HF_HUB_OFFLINE is set.", "Unset it to download.")
    reason = str(causes[-1]).partition("\n")[0].rstrip(".") or type(causes[-1]).__name__
    return HubOutOfReach(
        f"Could not fetch {subject} from Hugging Face: {reason}.",
        "Check the network and try again, or give --model the path of a GGUF file.",
    )


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
