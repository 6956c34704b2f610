import pytest
from harness import Window


@pytest.fixture
def window():
    """The app with nothing on show."""
    window = Window()
    yield window
    window.app.close()
