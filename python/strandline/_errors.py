"""What can go wrong, by what the caller can do about it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._readings import Reading


class Error(Exception):
    """The base of this package's exceptions."""

    status: int | None = None
    """The HTTP status, if a server answered."""
    problem: Mapping[str, Any] = {}
    """All that it said, such as a `pointer`, a `row`, `choices` or `conflicts`."""
    readings: Sequence["Reading"] = ()
    """What a tell that failed was to store."""


class Invalid(Error, ValueError):
    """The input breaks a rule or a limit. Nothing of it was stored."""


class Denied(Error):
    """The token is missing, wrong or too weak."""


class NotFound(Error, LookupError):
    """There is no such campaign, series, reading or sample."""


class Conflict(Error):
    """It contradicts what is stored, or several things have that name."""


class Unavailable(Error):
    """The server did not start, is down, or stayed busy."""


class NoPoint(Error):
    """An ask had no point to give."""


class TooManyFailures(Error):
    """Too many measurements in a row gave no reading."""


KINDS: Mapping[int, type[Error]] = {
    **dict.fromkeys([400, 413, 422], Invalid),
    **dict.fromkeys([401, 403], Denied),
    404: NotFound,
    409: Conflict,
    **dict.fromkeys([408, 429, 502, 503, 504], Unavailable),
}


def refusal(status: int, problem: Mapping[str, Any]) -> Error:
    """The exception for a problem's details."""
    detail, pointer = problem["detail"], problem.get("pointer") or ""
    error = KINDS.get(status, Error)(detail if pointer in detail else f"{detail} (at {pointer})")
    error.status, error.problem = status, problem
    return error
