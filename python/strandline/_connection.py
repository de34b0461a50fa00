"""Requests to a server, each repeated until it is answered, and taking effect once."""

import itertools
import logging
import random
import re
import ssl
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import httpx

from ._errors import Error, Invalid, NotFound, Unavailable, refusal
from ._json import Record, decode, encode, pairs
from ._server import Server

Part = tuple[str, tuple[str | None, bytes]]
"""A form's field, with its file's name and its content."""

FIRST_PAUSE, LONGEST_PAUSE = 0.05, 5.0
# The server itself waits a minute for a fit, and then has yet to choose a batch.
TIMEOUT = httpx.Timeout(600, connect=10)
PAGE = 1000

logger = logging.getLogger("strandline")


class Connection:
    """The way to one server. It keeps a local `server` alive for as long as it is in use."""

    def __init__(
        self, url: str, token: str | None, patience: float, server: Server | None = None
    ) -> None:
        address = _address(url)
        self.url = str(address).rstrip("/")
        self.patience = patience
        self.server = server
        self._client = httpx.Client(
            base_url=f"{self.url}/v1",
            headers=_authorization(token),
            timeout=TIMEOUT,
            # The system's authorities, which a lab's own may be among.
            verify=ssl.create_default_context(),
            # A proxy would reach its own loopback, and not this machine's.
            trust_env=not re.fullmatch(r"localhost|127[\d.]+|::1", address.host),
            # No socket is kept, so none is shared with a forked process or left to close.
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    def get(self, path: str, /, **query: Any) -> Record:
        return decode(self.send("GET", path, query))

    def post(self, path: str, body: Any, /, **query: Any) -> Record:
        return decode(self.send("POST", path, query, encode(body)))

    def patch(self, path: str, body: Any) -> Record:
        return decode(self.send("PATCH", path, {}, encode(body)))

    def delete(self, path: str) -> None:
        self.send("DELETE", path, {})

    def upload(self, path: str, form: Sequence[Part]) -> Record:
        return decode(self.send("POST", path, {}, form))

    def items(self, path: str, /, **query: Any) -> Iterator[Record]:
        """Every item of a list, over all its pages."""
        while True:
            page = self.get(path, limit=PAGE, **query)
            yield from page["items"]
            if page["next"] is None:
                return
            query["after"] = page["next"]

    def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any],
        body: bytes | Sequence[Part] | None = None,
    ) -> bytes:
        request = self._client.build_request(
            method,
            path,
            params=tuple(pairs(query)),
            headers={"Idempotency-Key": str(uuid.uuid4())} if method == "POST" else {},
            content=body if isinstance(body, bytes) else None,
            files=None if isinstance(body, bytes) else body,
        )
        deadline = None
        for failures in itertools.count():
            outcome = self._attempt(request)
            if isinstance(outcome, bytes):
                return outcome
            error, requested_pause = outcome
            if method == "DELETE" and failures and isinstance(error, NotFound):
                return b""  # It was the answer to an earlier attempt that was lost.
            deadline = deadline or time.monotonic() + self.patience
            pause = max(requested_pause, _pause(failures))
            if not isinstance(error, Unavailable) or time.monotonic() + pause > deadline:
                break
            if not failures:
                logger.warning("%s; trying again", error)
            time.sleep(pause)
        raise error

    def _attempt(self, request: httpx.Request) -> bytes | tuple[Error, float]:
        """The answer, or the failure and the pause that the server asks for."""
        if self.server:
            self.server.check()
        try:
            response = self._client.send(request)
        except httpx.RequestError as cause:
            return Unavailable(f"no answer from {self.url}: {cause or type(cause).__name__}"), 0
        if response.is_success:
            return response.content
        if "problem+json" in response.headers.get("Content-Type", ""):
            problem = response.json()
        else:
            status = f"{response.status_code} {response.reason_phrase}"
            problem = {"detail": f"{self.url} answered {status}"}
        seconds = response.headers.get("Retry-After", "")
        return refusal(response.status_code, problem), int(seconds) if seconds.isdecimal() else 0


def _pause(failures: int) -> float:
    """Doubles with each failure, and varies so that many instruments do not return in step."""
    return min(FIRST_PAUSE * 2.0 ** min(failures, 16), LONGEST_PAUSE) * random.uniform(0.5, 1)


def _address(url: str) -> httpx.URL:
    # The message quotes nothing, since a wrong address may be a secret or hold one.
    if not re.fullmatch(r"https?://[^/@?#\s]+(/[^?#\s]*)?", url):
        raise Invalid("the address must be like https://host:port, with no password or query")
    return httpx.URL(url)


def _authorization(token: str | None) -> dict[str, str]:
    token = (token or "").strip()
    # The HTTP library would refuse it too, and quote it.
    if not (token.isascii() and token.isprintable()):
        raise Invalid("the token has a character that no header can hold")
    return {"Authorization": f"Bearer {token}"} if token else {}
