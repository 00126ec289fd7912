"""Office's formats from before 2007, which LibreOffice turns into today's."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from realm_cli.documents import limits
from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.kinds import kind_of
from realm_cli.documents.outline import Section

_TARGETS = {"doc": "docx", "ppt": "pptx", "pps": "pptx", "xlsb": "xlsx"}
_USUAL_PLACES = ("/Applications/LibreOffice.app/Contents/MacOS", r"C:\Program Files\LibreOffice\program")
_SHARE_OF_TIME = 0.8  # so that it is stopped here, before this process is and would leave it running


def libreoffice() -> str | None:
    return shutil.which("soffice") or shutil.which("soffice", path=os.pathsep.join(_USUAL_PLACES))


def read(path: Path) -> Iterator[Section]:
    target = _TARGETS[path.suffix[1:].lower()]
    if not (program := libreoffice()):
        raise UnreadableError(
            f"an old format that needs LibreOffice; install that, or save the file as {target.upper()}",
            retry=True,
        )
    with TemporaryDirectory(prefix="realm-") as name:
        folder = Path(name)
        source = shutil.copyfile(path, folder / f"file{path.suffix}")  # it writes a lock beside what it opens
        # With a profile of its own it runs no macros, and leaves the user's open windows alone.
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = [program, profile, "--headless", "--convert-to", target, "--outdir", name, str(source)]
        _run(command, limits.patience(path.stat().st_size) * _SHARE_OF_TIME)
        if not (result := folder / f"file.{target}").exists():
            raise UnreadableError("damaged or password-protected: LibreOffice cannot open it")
        yield from kind_of(result).read(result)


def _run(command: list[str], seconds: float) -> None:
    quiet = subprocess.DEVNULL
    process = psutil.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
    try:
        process.wait(seconds)
    except psutil.TimeoutExpired as error:
        for started in (*process.children(recursive=True), process):
            with suppress(psutil.Error):
                started.kill()
        raise UnreadableError(
            f"timed out: LibreOffice did not finish in {seconds:.0f} seconds", retry=True
        ) from error
