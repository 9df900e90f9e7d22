import re
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

import pytest

from tests.outbound.conftest import endless, other_site, resolver, site  # noqa: F401
from verdictgate.events import SearchRequest
from verdictgate.outbound.gate import Gate
from verdictgate.policy import Policy
from verdictgate.sources.roster import Roster

LOOPBACK = {"allow": ["127.0.0.1"], "requests_per_second": 1000}


def outcome_of(reply, caplog):
    """Its status or, for an error, the kind of failure that the log names."""
    if reply.hits.status == "error":
        return re.findall(r"Source \w+: (\w+):", caplog.text)[-1]
    return reply.hits.status if reply.hits.hits else "empty"


class Desk:
    """A roster, asked as a driver asks it."""

    def __init__(self, policy, gate, roster):
        self.policy, self.gate, self.roster = policy, gate, roster

    async def replies(self, text, source="live", tenant="acme", roles=(), within_s=60, time=None):
        deadline = datetime.now(UTC) + timedelta(seconds=within_s)
        request = SearchRequest(
            query_id="q",
            tenant=tenant,
            source=source,
            text=text,
            roles=roles,
            deadline=deadline,
            time=time,
        )
        return [reply async for reply in self.roster.replies(request)]

    async def ask(self, text="What is the VAT rate?", *arguments, **options):
        (reply,) = await self.replies(text, *arguments, **options)
        return reply


@pytest.fixture
async def open_desk(resolver, tmp_path):  # noqa: F811
    async with AsyncExitStack() as stack:

        async def open_desk(own=None, **keys):
            policy = Policy.model_validate({"outbound": LOOPBACK} | keys)
            gate = await stack.enter_async_context(Gate(policy.outbound, resolver))
            roster = stack.enter_context(Roster(policy, gate, tmp_path / "data", own or {}))
            return Desk(policy, gate, roster)

        yield open_desk
