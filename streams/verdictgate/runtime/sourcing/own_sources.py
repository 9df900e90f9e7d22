"""The sources that this process runs: the policy's connectors, and the knowledge base."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from pathlib import Path

from verdictgate.events import SearchRequest
from verdictgate.flow.records import Reply, moment
from verdictgate.outbound.gate import Gate
from verdictgate.policy import Policy, PolicyError
from verdictgate.policy.connectors import Connectors
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.errors import GatewayError, UnavailableError
from verdictgate.runtime.sourcing import knowledge
from verdictgate.sources.roster import Roster
from verdictgate.sources.source import SourceError

log = logging.getLogger(__name__)

NO_SOURCES = (
    "there is no source to ask. Run `verdictgate ingest DIR` with this --data-dir, "
    "or give a --policy with `connectors`"
)
POLL_S = 0.25
PRUNE_S = 600
RETRY_S = 10
WARM_UP_S = 30
_ROSTER_KEYS = {"connectors", "pages", "outbound", "sources", "masking"}


class OwnSources:
    """Rosters stay open until the end, since a search may outlive its policy."""

    roster: Roster
    """The one in force."""

    def __init__(self, data_dir: Path, policy: Policy, *, enabled: bool = True) -> None:
        """Unless `enabled` it runs no source, and so needs no source's key."""
        self.knowledge = knowledge.KnowledgeSource(data_dir, policy)
        self._data_dir, self.policy, self._enabled = data_dir, policy, enabled
        self._rosters: dict[str, Roster] = {}
        self._opened = ExitStack()

    @property
    def has_knowledge(self) -> bool:
        """A connector named `rag` takes the knowledge base's place."""
        is_wanted = self._enabled and knowledge.NAME not in self.policy.connectors.channels
        return is_wanted and self.knowledge.exists

    @property
    def names(self) -> frozenset[str]:
        connectors = self.policy.connectors.channels if self._enabled else ()
        return frozenset([*connectors, *[knowledge.NAME] * self.has_knowledge])

    async def prepare(self, policy: Policy, gate: Gate) -> None:
        """Set a policy's sources up, before it can take effect. Raises `PolicyError`."""
        if (keys := policy.model_dump_json(include=_ROSTER_KEYS)) not in self._rosters:
            if not self._enabled:
                policy = policy.model_copy(update={"connectors": Connectors()})
            own = {knowledge.NAME: self.knowledge}
            try:
                roster = await asyncio.to_thread(Roster, policy, gate, self._data_dir, own)
            except SourceError as error:
                raise PolicyError(f"pages: {error}") from None
            self._rosters[keys] = self._opened.enter_context(roster)

    def adopt(self, policy: Policy) -> None:
        self.roster = self._rosters[policy.model_dump_json(include=_ROSTER_KEYS)]
        self.policy = self.knowledge.policy = policy

    async def start(self, policy: Policy) -> None:
        """Raises `GatewayError` for a knowledge base that cannot be used."""
        self.adopt(policy)
        try:
            if self.has_knowledge:
                await self.knowledge.warm_up()
        except SourceError as error:
            raise GatewayError(str(error)) from None

    async def warm_up_for(self, requests: list[SearchRequest]) -> None:
        """Loading the knowledge base is our own delay, so no deadline may run meanwhile."""
        if any(request.source == knowledge.NAME for request in requests) and self.has_knowledge:
            with suppress(SourceError, TimeoutError):  # The search will report it.
                async with asyncio.timeout(WARM_UP_S):
                    await self.knowledge.warm_up()

    async def replies(self, request: SearchRequest) -> AsyncIterator[Reply]:
        async for reply in self.roster.replies(request):
            yield Reply.of(reply.channel, reply.hits, now_ms())

    async def tend(self, reader: str, withdraw: knowledge.Withdraw) -> None:
        """`reader` names the log whose verdicts the knowledge base's edits revise."""
        await asyncio.gather(self._follow_knowledge(reader, withdraw), self._prune_snapshots())

    async def aclose(self) -> None:
        await self.knowledge.aclose()
        self._opened.close()

    async def _prune_snapshots(self) -> None:
        while True:
            await asyncio.sleep(PRUNE_S)
            if self.roster.snapshots:
                self.roster.snapshots.prune(moment(now_ms()))

    async def _follow_knowledge(self, reader: str, withdraw: knowledge.Withdraw) -> None:
        while True:
            try:
                if self.has_knowledge:
                    await self.knowledge.catch_up(reader, withdraw)
            except (SourceError, UnavailableError) as error:
                log.error("Cannot follow the knowledge base: %s", error)
                await asyncio.sleep(RETRY_S)
            await asyncio.sleep(POLL_S)
