"""The gate for outbound HTTP and what stands behind it, shared by policies that agree on them."""

import logging
from contextlib import AsyncExitStack
from pathlib import Path

from verdictgate.outbound.gate import Gate
from verdictgate.outbound.links import LinkChecker
from verdictgate.outbound.trust_lists import SyncedLists
from verdictgate.policy import Policy
from verdictgate.runtime.clock import now_ms

log = logging.getLogger(__name__)


class Outbound:
    def __init__(self, gate: Gate, policy: Policy, folder: Path) -> None:
        self.gate = gate
        self.links = LinkChecker(gate, policy.links, now_ms)
        self.lists = SyncedLists(gate, policy.trust_lists, folder)

    async def keep_lists_synced(self) -> None:
        async for _ in self.lists.changes():
            log.info("A trust list has changed")


class OutboundPool:
    """Gates stay open until the gateway stops, since a request may outlive its policy."""

    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "trust-lists"
        self._open: dict[str, Outbound] = {}
        self._stack = AsyncExitStack()

    async def under(self, policy: Policy) -> Outbound:
        keys = policy.model_dump_json(include={"outbound", "links", "trust_lists"})
        if keys not in self._open:
            gate = await self._stack.enter_async_context(Gate(policy.outbound))
            outbound = Outbound(gate, policy, self._folder)
            await outbound.lists.sync()  # Or the first queries would pass a blocklist by.
            self._open[keys] = outbound
        return self._open[keys]

    async def aclose(self) -> None:
        await self._stack.aclose()
