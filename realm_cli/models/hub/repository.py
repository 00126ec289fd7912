"""Files from one Hugging Face repository, or from the cache that all its clients share."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from realm_cli.models.hub.failures import (
    ANSWER_WAIT,
    HubOutOfReach,
    HubRefusal,
    in_time,
    patience,
    plain_errors,
    require_space,
)
from realm_cli.models.hub.transfer import RemoteFile, bytes_to_come, transfer
from realm_cli.progress import Reporter


@dataclass(frozen=True)
class Repository:
    name: str
    revision: str | None
    folder: Path  # where downloads go
    reporter: Reporter

    def list_files(self) -> list[str]:
        import huggingface_hub

        # Not `list_repo_files`, which goes on retrying, aloud, long after it has been given up.
        request = partial(huggingface_hub.HfApi().model_info, self.name, revision=self.revision)
        try:
            with plain_errors(self.name):
                return [file.rfilename for file in in_time(request).siblings or ()]
        except HubOutOfReach:
            if files := self._shared_files():
                return files
            raise

    def locate(self, file: str) -> Path | RemoteFile:
        """A path if the shared cache holds the file."""
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        if self.revision and (shared := self.shared_copy(file)):
            return shared
        name = f"{self.name}/{file}"
        try:
            with plain_errors(name):
                url = hf_hub_url(self.name, file, revision=self.revision)
                metadata = in_time(partial(get_hf_file_metadata, url, timeout=patience(ANSWER_WAIT)))
        except HubOutOfReach:
            if shared := self.shared_copy(file):  # the latest that was seen
                return shared
            raise
        remote = RemoteFile(name, url, metadata.size or 0, metadata.etag or "")
        return self.shared_copy(file, metadata.commit_hash) or remote

    def download(self, file: str) -> Path:
        """The file in `folder`, or in the shared cache."""
        found = self.locate(file)
        if isinstance(found, Path):
            return found
        task = f"Downloading {file}"
        require_space(self.folder, self.bytes_to_come(found), task)
        transfer(found, self._place(found), task, self.reporter)
        return self._place(found)

    def bytes_to_come(self, remote: RemoteFile) -> int:
        return bytes_to_come(remote, self._place(remote))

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

    def _place(self, remote: RemoteFile) -> Path:
        """A file that has changed on the hub is not joined to the start of the old one."""
        version = hashlib.sha256(f"{remote.name} {remote.etag} {remote.size}".encode()).hexdigest()[:12]
        return self.folder / version / Path(remote.name).name

    def _shared_files(self) -> list[str]:
        from huggingface_hub import CacheNotFound, constants, scan_cache_dir

        with suppress(CacheNotFound):
            for cached in scan_cache_dir(constants.HF_HUB_CACHE).repos:
                if (cached.repo_type, cached.repo_id) == ("model", self.name) and "main" in cached.refs:
                    main = cached.refs["main"]
                    return [file.file_path.relative_to(main.snapshot_path).as_posix() for file in main.files]
        return []
