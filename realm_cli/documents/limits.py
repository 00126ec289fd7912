"""How much one file may cost."""

MEGABYTE = 2**20

MAX_TEXT_BYTES = 100 * MEGABYTE  # formats in which every byte is text
MAX_FILE_BYTES = 2000 * MEGABYTE  # formats that hold pictures too
MAX_UNPACKED_BYTES = 500 * MEGABYTE  # the markup inside a zipped format
MAX_MEMORY_BYTES = 4000 * MEGABYTE
STALL_SECONDS = 60.0  # without a page or passage finished
STALL_SECONDS_A_MEGABYTE = 10.0  # more for a large file, which some libraries parse in one go
MAX_STALL_SECONDS = 900.0


def megabytes(size: int) -> str:
    return f"{-(-size // MEGABYTE):,} MB"
