"""Drafts claims with a model on any OpenAI-compatible server. A draft is unchecked."""

import asyncio
import logging
from datetime import timedelta
from http import HTTPStatus
from typing import TypeVar

from pydantic import Field

from verdictgate.deciding import NeedDraft
from verdictgate.events import Attempt, BadInputError, Event
from verdictgate.outbound.exchange import GateError, Request, Response, bearer, below
from verdictgate.outbound.gate import Gate
from verdictgate.outbound.prompt import DraftPrompt, JsonPrompt
from verdictgate.policy import PolicyError
from verdictgate.policy.outbound import ChatModel, Generation

log = logging.getLogger(__name__)

Answer = TypeVar("Answer")

FIRST_MODELS_SHARE = 2 / 3

_SCHEMA_REFUSED = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)


class GenerationError(Exception):
    """No usable draft. It never quotes the server, whose errors can repeat the key or prompt."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(f"{cause}: {detail}")
        self.cause = cause
        """`bad_output`, `truncated`, `http_429` and the like, or one of the gate's causes."""


class Generator:
    def __init__(self, gate: Gate, keys: Generation) -> None:
        if not keys.model:
            raise PolicyError("generator.model: no model is set")
        self._timeout = keys.timeout
        self._first = _Chat(gate, keys.model)
        self._fallback = _Chat(gate, keys.fallback) if keys.fallback else None

    async def attempt(self, need: NeedDraft) -> Attempt:
        """The fact that meets the core's need, whether or not a draft came of it."""
        if not need.passages:
            return Attempt()
        try:
            claims, chat = await self._in_turn(DraftPrompt(need), need.degraded)
        except GenerationError as error:
            log.warning("No draft: %s", error)
            return Attempt(error=error.cause)
        return Attempt(claims=claims, by_fallback=chat is self._fallback)

    async def ask(self, prompt: JsonPrompt[Answer]) -> Answer:
        """Any other question that is answered in JSON. Raises `GenerationError`."""
        answer, _ = await self._in_turn(prompt, degraded=False)
        return answer

    async def _in_turn(self, prompt: JsonPrompt[Answer], degraded: bool) -> tuple[Answer, "_Chat"]:
        """`degraded` goes straight to the fallback, if there is one."""
        first, fallback = self._first, self._fallback
        if not fallback:
            return await first.ask(prompt, self._timeout), first
        clock = asyncio.get_running_loop().time
        started = clock()
        if not degraded:
            try:
                return await first.ask(prompt, self._timeout * FIRST_MODELS_SHARE), first
            except GenerationError as error:
                log.warning("Asking the fallback model after %s", error)
        left = self._timeout - timedelta(seconds=clock() - started)
        return await fallback.ask(prompt, left), fallback


class _Message(Event):
    content: str = ""


class _Choice(Event):
    message: _Message
    finish_reason: str | None = None


class _Completion(Event):
    choices: tuple[_Choice, ...] = Field(min_length=1)


class _Chat:
    """One model, and what we have learnt of its server."""

    def __init__(self, gate: Gate, keys: ChatModel) -> None:
        gate.require(url := below(keys.url, "chat/completions"))
        self._gate, self._name, self._url = gate, keys.name, str(url)
        self._headers = bearer(keys.api_key_env)
        self._parameters = keys.parameters
        self._takes_a_schema = True

    async def ask(self, prompt: JsonPrompt[Answer], within: timedelta) -> Answer:
        try:
            # Over both requests. A busy server sends blank lines, so only a total limit will do.
            async with asyncio.timeout(within.total_seconds()):
                reply = await self._complete(prompt, within)
            return self._read(prompt, reply)
        except TimeoutError:
            raise GenerationError("timeout", f"{self._name} did not finish in time") from None
        except GateError as error:
            raise GenerationError(error.cause, f"{self._name}: {error.detail}") from None
        except BadInputError as error:
            raise GenerationError("bad_output", f"{self._name}: {error}") from None

    async def _complete(self, prompt: JsonPrompt[object], within: timedelta) -> Response:
        if self._takes_a_schema:
            schema = {"name": "claims", "strict": True, "schema": prompt.schema()}
            reply = await self._post(prompt, within, type="json_schema", json_schema=schema)
            if reply.status not in _SCHEMA_REFUSED:
                return reply
        reply = await self._post(prompt, within, type="json_object")
        if reply.status == HTTPStatus.OK:  # Else the fault lay elsewhere, as in too long a prompt.
            self._takes_a_schema = False
        return reply

    async def _post(
        self, prompt: JsonPrompt[object], within: timedelta, **response_format: object
    ) -> Response:
        body = self._parameters | {
            "model": self._name,
            "messages": prompt.messages(),
            "response_format": response_format,
            "stream": False,
        }
        return await self._gate.send(Request(self._url, "generator", within, self._headers, body))

    def _read(self, prompt: JsonPrompt[Answer], reply: Response) -> Answer:
        if reply.status != HTTPStatus.OK:
            raise GenerationError(f"http_{reply.status}", f"the server of {self._name} declined")
        choice = _Completion.parse(reply.body).choices[0]
        if choice.finish_reason == "length":
            raise GenerationError("truncated", f"{self._name} reached its limit of tokens")
        return prompt.read(choice.message.content)
