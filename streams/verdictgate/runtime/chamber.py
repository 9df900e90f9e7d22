"""One policy, loaded: its models, its caches, and its clients for outbound HTTP."""

import asyncio

from verdictgate.deciding import Decider
from verdictgate.masking import Masker
from verdictgate.outbound.generator import Generator
from verdictgate.protection.cache import Caches, Entries
from verdictgate.protection.defences import Defences
from verdictgate.protection.health import ModelHealth
from verdictgate.rollout import PolicyText
from verdictgate.runtime.reach import Reach, Reaches
from verdictgate.runtime.suppliers import Suppliers
from verdictgate.sources.splitter import Splitter
from verdictgate.text.language import Language


class Chamber:
    """Raises `PolicyError` if a file that the policy names cannot be read."""

    reach: Reach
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

    async def open(self, reaches: Reaches, suppliers: Suppliers) -> None:
        self.reach, keys = await reaches.under(self.policy), self.policy.generator
        self.generator = Generator(self.reach.gate, keys) if keys.model else None
        self.splitter = Splitter(self.reach.gate, self.policy)
        await suppliers.prepare(self.policy, self.reach.gate)
        await asyncio.to_thread(self.decider.warm_up)
