import os

import pytest

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"


@pytest.fixture
def window(tmp_path, monkeypatch):
    """The app with nothing on show, saving under `tmp_path / "saves"`."""
    from harness import Window

    monkeypatch.setenv("RAILSIM_SAVES", str(tmp_path / "saves"))
    window = Window()
    yield window
    window.app.close()
