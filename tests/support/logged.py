"""A store whose use is logged."""

import pytest

ALDER, BIRCH = "what is alder", "what is birch"


@pytest.fixture
def used(services):
    services.memory("rule", "Never push to main.", pinned=True)
    services.ok("context", ALDER, "--session", "one")
    services.ok("context", ALDER, "--session", "one")
    services.ok("context", BIRCH, "--session", "two")
    services.ok("context", "thanks", "--session", "two")
    services.ok("search", "cedar")
    services.ok("search", "walrus")
    return services
