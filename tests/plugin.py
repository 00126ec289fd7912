"""What holds for every test, however the run was started."""

import signal

import pytest

_SLOW_FIXTURES = {"llama_server", "ollama", "tiny_file"}


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    if _SLOW_FIXTURES.intersection(item.fixturenames):
        item.add_marker(pytest.mark.slow)
