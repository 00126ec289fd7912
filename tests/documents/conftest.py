import pytest

from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.read import read_passages


def count_words(text):
    return len(text.split())


@pytest.fixture
def read(tmp_path):
    """Read a file, first writing it if its content is given. A token is a word."""

    def read(name, content=None, max_tokens=254, **callbacks):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_passages(path, count_words, max_tokens, **callbacks)

    return read


@pytest.fixture
def refusal(read):
    def refusal(name, content=None):
        with pytest.raises(UnreadableError) as caught:
            read(name, content)
        return caught.value

    return refusal


@pytest.fixture
def ordinary_files(shared):
    return shared / "ordinary-files"
