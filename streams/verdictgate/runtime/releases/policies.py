"""The release as this worker holds it, with the policies that it names loaded."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path

from verdictgate.deciding import Decider
from verdictgate.events import Arm, Query
from verdictgate.policy import Policy, PolicyError
from verdictgate.policy.loading import parse_policy
from verdictgate.protection.cache import Entries
from verdictgate.rollout import PolicyText, Release, arm_for
from verdictgate.runtime.releases.loaded import LoadedPolicy
from verdictgate.runtime.releases.outbound import OutboundPool
from verdictgate.runtime.releases.policy_file import PolicyFile, written
from verdictgate.runtime.sourcing.own_sources import OwnSources

log = logging.getLogger(__name__)


class Policies:
    """A release counts as soon as it is heard. Until its policy has loaded, the old one serves."""

    def __init__(
        self,
        decider: Decider,
        file: PolicyFile | None,
        data_dir: Path,
        entries: Entries,
        own_sources: OwnSources,
    ) -> None:
        policy = decider.policy
        text = written(file.text if file else policy.model_dump_json(exclude_defaults=True), policy)
        self.release = Release(stable=text, filed=text)
        self.stable = LoadedPolicy(text, decider, entries)
        self.is_agreed = False
        """Whether `release` has been heard, and is not just this worker's own to begin with."""
        self.failures: dict[PolicyText, str] = {}
        """Why a policy that the release names cannot be loaded here."""
        self.on_new_stable: Callable[[LoadedPolicy], None] = lambda _: None
        self.home = file.folder if file else data_dir.absolute()
        self.outbound_pool = OutboundPool(data_dir)
        self._entries, self._own_sources, self._core = entries, own_sources, type(decider)
        self._loaded = {text: self.stable}

    @property
    def candidate(self) -> LoadedPolicy | None:
        held = self.release.candidate
        return self._loaded.get(held.policy) if held else None

    def choose(self, query: Query, asked_ms: int, arm: Arm | None) -> tuple[Arm, LoadedPolicy]:
        """Who decides a query. A revision stays in its `arm` for as long as that rollout lasts."""
        drawn = arm_for(query, asked_ms, self.release, self.stable.policy)
        if drawn == "candidate" and arm != "stable" and (loaded := self.candidate):
            return drawn, loaded
        return "stable", self.stable

    def hear(self, heard: Release) -> None:
        held = self.release
        self.release = held.merge(heard) if self.is_agreed else heard
        for change in self.release.changes:
            if self.is_agreed and change not in held.changes:
                log.warning("Release: %s", change)
        self.is_agreed = True
        self._align()

    async def follow(self) -> None:
        """Load what the release names, and let go of the rest."""
        for text in self._named() - self._loaded.keys() - self.failures.keys():
            try:
                await self.load(text, parse_policy(text.text, self.home, text.fingerprint))
            except PolicyError as error:
                log.error("Cannot load policy %s: %s", text.fingerprint, error)
                self.failures[text] = str(error)
        named = self._named()
        self._loaded = {text: each for text, each in self._loaded.items() if text in named}
        self.failures = {text: why for text, why in self.failures.items() if text in named}

    async def load(self, text: PolicyText, policy: Policy) -> None:
        """Raises `PolicyError`."""
        try:
            loaded = await asyncio.to_thread(
                lambda: LoadedPolicy(text, self._core(policy), self._entries)
            )
            await loaded.open(self.outbound_pool, self._own_sources)
        except PolicyError:
            raise
        except Exception as error:
            raise PolicyError(f"cannot load the models: {error}") from error
        self._loaded[text] = loaded
        self.failures.pop(text, None)
        self._align()

    def _named(self) -> set[PolicyText]:
        held = self.release.candidate
        return {self.release.stable, *([held.policy] if held else [])}

    def _align(self) -> None:
        if (stable := self._loaded.get(self.release.stable, self.stable)) is not self.stable:
            self.stable = stable
            self.on_new_stable(stable)
