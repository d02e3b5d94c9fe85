"""A real server and a real Chromium, shared by the browser tests."""

import pytest

from tests.browser.driver import Visitor, chromium, running_server


@pytest.fixture(scope="session")
def server():
    with running_server() as started:
        yield started


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, server):
    """Makes visitors, each with cookies of their own. None may meet an error or an outside site."""
    visitors = []

    def arrive(**options):
        visitors.append(Visitor(browser, server.url, **options))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def visitor(visit):
    return visit()
