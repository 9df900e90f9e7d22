"""Changes the release: for an administrator, for a changed policy file, or on the evidence."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from verdictgate.policy import PolicyError
from verdictgate.policy.confinement import confine
from verdictgate.policy.loading import parse_policy
from verdictgate.rollout import PolicyText, Release, RolloutError, review
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.errors import UnavailableError
from verdictgate.runtime.releases.policies import Policies
from verdictgate.runtime.releases.policy_file import PolicyFile, written
from verdictgate.runtime.releases.scorer import Scorer
from verdictgate.runtime.revisions.casebook import Duty

log = logging.getLogger(__name__)

TICK_S = 0.25
PATIENCE_S = 30

Step = Callable[[Release], Release]


class ReleaseControl:
    """`share` makes a release known to all workers; `catch_up` hears what they have shared."""

    def __init__(
        self,
        policies: Policies,
        file: PolicyFile | None,
        scorer: Scorer,
        share: Callable[[Release], Awaitable[None]],
        catch_up: Callable[[], Awaitable[None]],
    ) -> None:
        self.scorer = scorer
        self._policies, self._file, self._share, self._catch_up = policies, file, share, catch_up
        self._unfiled: PolicyText | None = None
        self._file_trouble: str | None = None
        self._changing, self._loading = asyncio.Lock(), asyncio.Lock()

    @property
    def troubles(self) -> list[str]:
        """Why this worker does not serve its file, or a policy that the release names."""
        return list(filter(None, [self._file_trouble, *self._policies.failures.values()]))

    async def begin(self, own: PolicyText | None) -> None:
        """What the workers agreed stands, unless `own` is not the file that they last read."""
        if not self._policies.is_agreed:
            await self._share(self._policies.release)
        self._unfiled = own
        await self._file_away()
        await self._policies.follow()

    async def start(self, text: str, name: str, cause: str, *, shadow: bool) -> Release:
        """Raises `PolicyError` and `RolloutError`."""
        policies = self._policies
        policies.release.require_idle()
        policy = await asyncio.to_thread(parse_policy, text, policies.home, name)
        stable = policies.stable
        confine(policy, stable.policy, policies.home)
        candidate = await asyncio.to_thread(written, text, policy)

        def step(held: Release) -> Release:
            if held.stable != stable.text:
                raise RolloutError("the stable policy has changed or is not loaded; try again")
            return held.start(candidate, stable.policy.rollout, now_ms(), cause, shadow=shadow)

        async with self._loading:
            if candidate != stable.text:
                await policies.load(candidate, policy)
            return await self.change(step)

    async def change(self, step: Step) -> Release:
        """Raises `RolloutError` and `UnavailableError`."""
        try:
            async with asyncio.timeout(PATIENCE_S), self._changing:
                await self._catch_up()
                held = self._policies.release
                if (changed := step(held)) is held:
                    return held
                await self._share(changed)
                await self._catch_up()
        except TimeoutError:
            raise UnavailableError("the broker did not answer; check the status") from None
        if changed.changes[-1] not in self._policies.release.changes:
            raise RolloutError("another change was made at the same moment; check the status")
        return self._policies.release

    async def keep_loaded(self) -> None:
        while True:
            async with self._loading:
                if self._file and self._file.has_changed():
                    await self._reread(self._file)
                with suppress(UnavailableError):
                    await self._file_away()
                await self._policies.follow()
            await asyncio.sleep(TICK_S)

    async def keep_reviewing(self, duty: Callable[[], Duty]) -> None:
        """Every worker keeps the tallies. One acts on them, and any on a failure to load."""
        while True:
            is_behind = self.scorer.advance()
            step = self._reviewed if duty().leads and not is_behind else self._if_unloadable
            if step(held := self._policies.release) is not held:
                with suppress(RolloutError, UnavailableError):
                    await self.change(step)
            await asyncio.sleep(0 if is_behind else TICK_S)

    def _reviewed(self, held: Release) -> Release:
        if (aborted := self._if_unloadable(held)) is not held or not held.candidate:
            return aborted
        return review(held, self.scorer.tallies(held.candidate), now_ms())

    def _if_unloadable(self, held: Release) -> Release:
        if held.candidate and (why := self._policies.failures.get(held.candidate.policy)):
            return held.abort(now_ms(), f"automatic: a worker cannot load it: {why}")
        return held

    async def _reread(self, file: PolicyFile) -> None:
        self._unfiled = self._file_trouble = None
        try:
            await asyncio.to_thread(file.reread)
            text = await asyncio.to_thread(written, file.text, file.policy)
            await self._policies.load(text, file.policy)
        except PolicyError as error:
            self._refuse(str(error))
        else:
            self._unfiled = text

    async def _file_away(self) -> None:
        if not (text := self._unfiled):
            return

        def step(held: Release) -> Release:
            return held.reload(text, now_ms(), "the policy file changed")

        try:
            if step(held := self._policies.release) is not held:
                await self.change(step)
        except RolloutError as error:
            self._refuse(f"the policy file waits: {error}")
        else:
            self._unfiled = self._file_trouble = None

    def _refuse(self, why: str) -> None:
        if why != self._file_trouble:
            log.error("Policy %s keeps serving. %s", self._policies.stable.policy.fingerprint, why)
        self._file_trouble = why
