"""Python's values as JSON, and back. Floats keep every bit in both directions."""

import json
import math
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any
from uuid import UUID

import numpy as np

from ._errors import Error, Invalid
from ._extras import is_a


class Record(dict[str, Any]):
    """An object from the server. `record.name` is short for `record["name"]`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no {name!r}, only {list(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


def plain(thing: Any) -> Any:
    """The same in JSON's types, with None for NaN and whatever else marks a gap."""
    match thing:
        case float():
            return None if math.isnan(thing) else float(thing)
        case None | int() | str():
            return thing
        case Mapping():
            return {str(key): plain(value) for key, value in thing.items()}
        case list() | tuple() | range() | set():
            return [plain(item) for item in thing]
        case Decimal() | Fraction() | np.floating():
            return plain(float(thing))
        case _ if is_a(thing, "pandas.api.typing", "NAType", "NaTType"):
            return None
        case date():
            return thing.isoformat()
        case UUID():
            return str(thing)
        case _ if hasattr(thing, "__array__"):
            return _plain_array(np.ma.asarray(thing))
    raise Invalid(f"a {type(thing).__name__} cannot be sent: use numbers, text, lists and dicts")


def _plain_array(array: Any) -> Any:
    # In nanoseconds, times would come out of `tolist` as bare integers.
    if array.dtype.kind == "M":
        array = array.astype("datetime64[us]")
    if array.dtype.kind == "m":
        raise Invalid("a duration cannot be sent: divide it by its unit")
    return plain(array.tolist())


def rows_of(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    rows = zip(*map(plain, columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def encode(thing: Any) -> bytes:
    document = plain(thing)
    try:
        return json.dumps(document, allow_nan=False, separators=(",", ":")).encode()
    except ValueError:
        raise Invalid('a number is infinite: write what is off the scale as ">100"') from None


def decode(content: bytes) -> Record:
    try:
        record: Record = json.loads(content, object_hook=Record)
    except ValueError:
        raise Error(f"the answer is not from a Strandline server: {content[:60]!r}") from None
    return record


def spell(option: Any) -> str:
    """An option as text: `{"x": (0, 5), "y": (9, 0)}` is `x:0:5,y:9:0`."""

    def joined(value: Any, mark: str) -> str:
        match value:
            case dict():
                return ",".join(f"{key}:{joined(item, ':')}" for key, item in value.items())
            case list():
                return mark.join(joined(item, mark) for item in value)
        return value if isinstance(value, str) else json.dumps(value)

    return joined(plain(option), ",")


def pairs(options: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Options for a query or a form. Those that add up are repeated, and None is left out."""

    def parts(name: str, option: Any) -> list[Any]:
        if name.rpartition(".")[2] not in ("where", "missing", "slice", "project"):
            return [option]
        if isinstance(option, dict):
            return [{key: value} for key, value in option.items()]
        return option if isinstance(option, list) else [option]

    given = {name: option for name, option in plain(options).items() if option is not None}
    return [(name, spell(part)) for name, option in given.items() for part in parts(name, option)]
