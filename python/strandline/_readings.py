"""Suggestions, and what an instrument or a simulator gives as an entry of a tell."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ._errors import Invalid
from ._extras import is_a
from ._json import Record, plain

FINDINGS = {"value", "values", "outputs", "failed"}


@dataclass(frozen=True)
class Suggestion:
    """A point to measure."""

    id: str
    point: Record = field(compare=False)
    """The coordinates, by axis."""
    stop: Record = field(compare=False, repr=False)
    """Whether a stop was `recommended` when it was asked for, and the `reason`."""
    details: Record = field(compare=False, repr=False)
    """What is expected there, when it `expires_at`, and whether it was `resumed`."""


Where = Suggestion | str | Mapping[str, Any]
"""A point, or else a suggestion, its id or its row in a table."""


@dataclass(frozen=True, eq=False)
class Reading:
    """What was measured, just as it was given, and where."""

    where: Where
    value: Any

    @property
    def suggestion(self) -> str | None:
        """The id of the suggestion that it answers."""
        match self.where:
            case Suggestion(id=id) | str(id) | {"id": str(id), "point": dict()}:
                return id
        return None

    def entry(self, campaign: Record) -> dict[str, Any]:
        """Itself in the API's terms, for a campaign with these settings."""
        place = (
            {"point": self.where} if self.suggestion is None else {"suggestion": self.suggestion}
        )
        return place | _finding(self.value, campaign)


def readings_of(places: list[Where], values: list[Any]) -> list[Reading]:
    if len(places) != len(values):
        raise Invalid(f"there are {len(places)} points and {len(values)} values: {values}")
    return list(map(Reading, places, values))


def note_on(error: BaseException, readings: Sequence[Reading]) -> None:
    """Shows readings in a traceback, which may be all that is left of a script."""
    for reading in readings:
        note = f"This was measured, and not acknowledged: {reading.value!r} at {reading.where}"
        if note not in getattr(error, "__notes__", []):
            error.add_note(note)


def _finding(value: Any, campaign: Record) -> dict[str, Any]:
    is_row = is_a(value, "pandas", "Series") and value.index.inferred_type == "string"
    value = plain(value.to_dict() if is_row else value)
    is_simulated = campaign["kind"] == "calibration"
    names = [one["name"] for one in campaign.get("experiments") or campaign.get("outcomes") or []]
    if isinstance(value, dict) and value.keys() & FINDINGS - set(names):
        entry = value
    elif isinstance(value, dict):
        entry = {"outputs" if is_simulated else "values": value}
    elif is_simulated and _is_only_output(value, campaign["experiments"]):
        entry = {"outputs": {names[0]: value}}
    else:
        entry = {"value": value[0] if isinstance(value, list) and len(value) == 1 else value}
    if isinstance(outputs := entry.get("outputs"), dict):
        entry["outputs"] = {name: _listed(output) for name, output in outputs.items()}
    return {"failed": "retry"} if _is_failure(entry) else entry


def _is_only_output(value: Any, experiments: list[Record]) -> bool:
    """A bare number is a discrepancy, unless the only experiment has just one output."""
    if len(experiments) != 1:
        return False
    length = experiments[0].get("length") or len(experiments[0]["observed"])
    return isinstance(value, list) or length == 1


def _listed(output: Any) -> list[Any]:
    return output if isinstance(output, list) else [output]


def _is_failure(entry: dict[str, Any]) -> bool:
    """Whether nothing was read, or a simulator broke down on the way."""
    match entry:
        case {"failed": str()}:
            return False
        case {"outputs": dict(outputs)}:
            numbers = (number for output in outputs.values() for number in output)
            return any(number in (None, math.inf, -math.inf) for number in numbers)
        case {"values": dict(values)}:
            return all(value is None for value in values.values())
    return all(entry.get(name) is None for name in FINDINGS)
