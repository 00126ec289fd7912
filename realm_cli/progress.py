"""How slow work tells whoever is watching, without knowing who that is."""


class Reporter:
    """Ignores everything; the command line subclasses it to draw bars and print notices."""

    def notice(self, message: str) -> None:
        """Something that the user should read."""

    def progress(self, task: str, done: int, total: int | None, *, in_bytes: bool = False) -> None:
        """Work on `task` stands at `done` of `total` (None: unknown). `done == total` ends the task."""
