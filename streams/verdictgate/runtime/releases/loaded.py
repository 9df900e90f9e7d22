"""One policy, loaded: its models, its caches, and its clients for outbound HTTP."""

import asyncio

from verdictgate.deciding import Decider
from verdictgate.masking import Masker
from verdictgate.outbound.generator import Generator
from verdictgate.protection.cache import Caches, Entries
from verdictgate.protection.defences import Defences
from verdictgate.protection.health import ModelHealth
from verdictgate.rollout import PolicyText
from verdictgate.runtime.releases.outbound import Outbound, OutboundPool
from verdictgate.runtime.sourcing.own_sources import OwnSources
from verdictgate.sources.splitter import Splitter
from verdictgate.text.language import Language


class LoadedPolicy:
    """Raises `PolicyError` if a file that the policy names cannot be read."""

    outbound: Outbound
    generator: Generator | None
    splitter: Splitter

    def __init__(self, text: PolicyText, decider: Decider, entries: Entries) -> None:
        self.text, self.decider, self.policy = text, decider, decider.policy
        self.masker = Masker(self.policy)
        self.defences = Defences(self.policy)
        self.caches = Caches(entries, self.policy, decider.fingerprint)
        self.models: dict[Language, ModelHealth] = {
            "en": ModelHealth("english", self.policy),
            "zh": ModelHealth("multilingual", self.policy),
        }

    async def open(self, outbound_pool: OutboundPool, own_sources: OwnSources) -> None:
        self.outbound, keys = await outbound_pool.under(self.policy), self.policy.generator
        self.generator = Generator(self.outbound.gate, keys) if keys.model else None
        self.splitter = Splitter(self.outbound.gate, self.policy)
        await own_sources.prepare(self.policy, self.outbound.gate)
        await asyncio.to_thread(self.decider.warm_up)
