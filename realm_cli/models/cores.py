"""How many threads are worth running."""

import os

import psutil


def usable_cores() -> int:
    """Physical cores, or fewer if the process is confined: a second thread on a core only adds waiting."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, psutil.cpu_count(logical=False) or allowed)
