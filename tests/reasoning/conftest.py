import pytest

from tests.reasoning.lark import FILES


@pytest.fixture(scope="session")
def folder(indexed):
    return indexed(FILES, hops=0)
