"""A model behind an OpenAI-compatible server that the user runs, such as Ollama or llama-server.

Neither scores a prompt. Both continue an unfinished reply and list the likeliest next tokens, so a continuation is
scored one token at a time, while the server keeps the shared start in its cache.
"""

import logging
import re
from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

import httpx
import msgspec

from ...core.errors import PodfactsError

log = logging.getLogger(__name__)

T = TypeVar("T")

_LISTED_TOKENS = 20  # The most that Ollama gives.
_UNLISTED_PENALTY = 2.0  # How far below the last listed token an unlisted one is taken to lie.
_TIMEOUT = httpx.Timeout(600, connect=10)  # The first request may wait for the model to load.
_THIS_MACHINE = re.compile(r"localhost|127(\.\d+){3}|::1|0\.0\.0\.0")
_NEXT_PIECE = re.compile(r"\n|\s*('?\w+|\.+|.)", re.DOTALL)
_SPECIAL_TOKEN_START = re.compile(r"<(?=[^\s<>]+>)|\[(?=/?[A-Z_]+])")


class _Token(msgspec.Struct):
    token: str
    logprob: float | None = None  # JSON has no minus infinity.
    top_logprobs: list["_Token"] = []


class _Logprobs(msgspec.Struct):
    content: list[_Token] | None = None


class _Reply(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Reply
    logprobs: _Logprobs | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]


class _Model(msgspec.Struct):
    id: str


class _Models(msgspec.Struct):
    data: list[_Model] | None = None


class ServerModel:
    """`address` is the server's, with the model's name after a `#` unless it serves only one."""

    def __init__(self, address: str) -> None:
        url = parse_address(address)
        self._server = url.copy_with(path=url.path.rstrip("/") or "/v1", fragment=None)
        # Without proxies, which would carry the text to a host that the user did not name.
        self._client = httpx.Client(base_url=self._server, timeout=_TIMEOUT, trust_env=False)
        if not _THIS_MACHINE.fullmatch(url.host):
            log.info("Passages of the transcripts go to %s, as the setting llm says.", url.host)
        served = [model.id for model in self._request("GET", "models", _Models).data or ()]
        self._model = url.fragment or self._only(served)

    def log_likelihoods(self, prefix: str, continuations: Sequence[str]) -> list[float]:
        if not self._continues_replies:
            raise PodfactsError(
                f"The LLM server {self._server} does not continue an unfinished reply of {self._model}, "
                "which refinement needs. Choose a model that does not think first, or another chat template."
            )
        return [self._log_likelihood(prefix, continuation) for continuation in continuations]

    @cached_property
    def _continues_replies(self) -> bool:
        """Some chat templates close the reply and open another, whose scores would look valid and mean nothing."""
        return " dog" in self._next_tokens("The quick brown fox jumps over the lazy")

    def _log_likelihood(self, prefix: str, text: str) -> float:
        total = 0.0
        while piece := _NEXT_PIECE.match(text):
            listed = self._next_tokens(prefix)
            # Whole words only: a word spelt from listed scraps would score far below the tokens that it really has.
            if fitting := [token for token in listed if text.startswith(token) and _ends_word(text, len(token))]:
                token = max(fitting, key=len)
                score = listed[token]
            else:
                token, score = piece[0], min(listed.values(), default=0.0) - _UNLISTED_PENALTY
            total, prefix, text = total + score, prefix + token, text[len(token) :]
        return total

    def _next_tokens(self, text: str) -> dict[str, float]:
        choice = self._continued(text)
        positions = choice.logprobs and choice.logprobs.content
        if not positions:
            if choice.message.content:
                raise PodfactsError(f"The LLM server {self._server} gives no logprobs, which refinement needs.")
            return {}  # The model would stop here.
        return {
            each.token: each.logprob for each in positions[0].top_logprobs if each.token and each.logprob is not None
        }

    def _continued(self, text: str) -> _Choice:
        plain = _SPECIAL_TOKEN_START.sub(r"\g<0> ", text)
        messages = [{"role": "user", "content": "Write a text."}, {"role": "assistant", "content": plain}]
        options = {"temperature": 0, "seed": 0, "max_tokens": 1, "logprobs": True, "top_logprobs": _LISTED_TOKENS}
        body = {"model": self._model, "messages": messages, **options}
        choices = self._request("POST", "chat/completions", _Completion, body).choices
        if not choices:
            raise PodfactsError(f"The LLM server {self._server} gave an empty answer.")
        return choices[0]

    def _request(self, method: str, path: str, answer_type: type[T], body: object = None) -> T:
        try:
            response = self._client.request(method, path, json=body)
        except httpx.HTTPError as error:
            raise PodfactsError(f"The LLM server {self._server} does not answer: {error}") from error
        if not response.is_success:
            said = " ".join(response.text.split())[:200]
            raise PodfactsError(f"The LLM server {self._server} answered HTTP {response.status_code}: {said}")
        try:
            return msgspec.json.decode(response.content, type=answer_type)
        except msgspec.DecodeError as error:
            raise PodfactsError(f"The LLM server {self._server} is not OpenAI-compatible: {error}.") from error

    def _only(self, served: list[str]) -> str:
        # Ollama passes requests for its cloud models on to the internet, so such a one has to be named.
        if len(served) == 1 and not served[0].endswith("cloud"):
            return served[0]
        names = ", ".join(served) or "none"
        raise PodfactsError(f"Name a model in the setting llm, as in {self._server}#MODEL. The server has: {names}.")


def _ends_word(text: str, length: int) -> bool:
    return any(piece.end() == length for piece in _NEXT_PIECE.finditer(text))


def parse_address(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        # Its message may quote part of a password as the port.
        raise PodfactsError("The setting llm is not a valid address. Write it as http://HOST:PORT#MODEL.") from None
    if url.userinfo or url.query:
        raise PodfactsError("The address in the setting llm is published with the results, so it cannot hold a login.")
    return url
