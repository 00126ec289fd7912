"""What holds for every test, however the run was started."""

import signal

import pytest

from realm_cli.documents.formats import ocr

_SLOW_FIXTURES = {"llama_server", "ollama", "tiny_file"}


def pytest_addoption(parser):
    parser.addoption("--real-thinking", action="store_true", help="run the thinking model, not its recording")
    parser.addoption("--record", action="store_true", help="run the thinking model, and record it anew")


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    if needs_ocr := item.get_closest_marker("ocr"):
        item.add_marker(pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra"))
    if needs_ocr or _SLOW_FIXTURES.intersection(item.fixturenames):
        item.add_marker(pytest.mark.slow)
