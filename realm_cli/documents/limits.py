"""How much one file may cost."""

from realm_cli.documents.errors import UnreadableError

MEGABYTE = 2**20

MAX_TEXT_BYTES = 100 * MEGABYTE  # formats in which every byte is text
MAX_FILE_BYTES = 2000 * MEGABYTE  # formats that hold pictures too
MAX_UNPACKED_BYTES = 500 * MEGABYTE  # the markup inside a zipped format
MAX_MEMORY_BYTES = 4000 * MEGABYTE
MAX_TABLE_ROWS = 250_000  # in all the tables of a file
MAX_NESTING = 10  # attachments inside attachments
STALL_SECONDS = 60.0  # without a page or passage finished
STALL_SECONDS_A_MEGABYTE = 10.0  # more for a large file, which some libraries parse in one go
MAX_STALL_SECONDS = 900.0


def patience(size: int) -> float:
    """The seconds that a file of this many bytes may go without progress."""
    return min(STALL_SECONDS + size / MEGABYTE * STALL_SECONDS_A_MEGABYTE, MAX_STALL_SECONDS)


def require_few_rows(count: int) -> None:
    """A part of a table would give wrong totals, so none of it is taken."""
    if count > MAX_TABLE_ROWS:
        raise UnreadableError(f"it has over {MAX_TABLE_ROWS:,} table rows; split it into smaller files")


def megabytes(size: int) -> str:
    return f"{-(-size // MEGABYTE):,} MB"
