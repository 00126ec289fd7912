"""The commands and the live view: the only code that knows typer and rich."""
