import pytest

from railsim.twins import making


@pytest.fixture(autouse=True)
def few_routes(monkeypatch):
    monkeypatch.setattr(making, "TEST_ROUTES", 2)
    monkeypatch.setattr(making, "PRACTICE_ROUTES", 8)
