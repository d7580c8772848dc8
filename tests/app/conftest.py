import pytest

from tests.support.web_home import Client, WebHome


@pytest.fixture
def empty(monkeypatch):
    return WebHome(monkeypatch)


@pytest.fixture
def stocked(empty):
    empty.store()
    return empty


@pytest.fixture
def web(empty):
    return Client(empty.settings)
