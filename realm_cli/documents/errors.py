"""Why a file is skipped."""

from realm_cli.errors import RealmError

PASSWORD_REASON = "password-protected; save a copy without the password"


class UnreadableError(RealmError):
    """One file gives no passages. `retry` says that the cause can pass without the file changing."""

    def __init__(self, reason: str, retry: bool = False) -> None:
        super().__init__(reason)
        self.args = (reason, retry)  # what unpickling passes back to this constructor
        self.reason = reason
        self.retry = retry


def system_reason(error: OSError) -> str:
    return f"cannot be read: {(error.strerror or str(error)).lower()}"
