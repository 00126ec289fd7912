import pytest


@pytest.fixture
def texts_encoded_once():
    """Not here, where the encoders themselves are tested."""
