"""Hands a point to a user's function by name, so that no two axes are ever swapped."""

import inspect
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter
from typing import Any

from ._errors import Invalid

Point = Mapping[str, Any]


def caller(measure: Callable[..., Any], axes: Sequence[str]) -> Callable[[Point], Any]:
    """`measure` as a function of a point. Raises now if it could not be called with one."""
    signature = inspect.signature(measure)
    kinds = {parameter.kind for parameter in signature.parameters.values()}
    named = {
        name: parameter
        for name, parameter in signature.parameters.items()
        if parameter.kind not in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    }
    required = [name for name, parameter in named.items() if parameter.default is Parameter.empty]
    names = _names_for(axes, list(named))
    takes_all = len(names) == len(axes) or Parameter.VAR_KEYWORD in kinds

    if takes_all and set(required) <= set(names.values()):
        in_order = [one for one in named.values() if one.kind is Parameter.POSITIONAL_ONLY]

        def call(point: Point) -> Any:
            arguments = {names.get(axis, axis): point[axis] for axis in axes}
            leading = [arguments.pop(one.name, one.default) for one in in_order]
            return measure(*leading, **arguments)

        return call
    if len(required) == 1 and not names and named[required[0]].kind is not Parameter.KEYWORD_ONLY:
        is_coordinate = len(axes) == 1 and required != ["point"]
        return lambda point: measure(point[axes[0]] if is_coordinate else point)
    raise Invalid(
        f"the function takes {signature}, and the axes are {list(axes)}: name its parameters "
        "after them, or take the point as one dict"
    )


def _names_for(axes: Sequence[str], parameters: Sequence[str]) -> dict[str, str]:
    """The parameter of each axis that has one, by the strictest likeness that is one to one."""
    names: dict[str, str] = {}
    for is_like in (operator.eq, _has_same_words, _begins_with):
        left = [axis for axis in axes if axis not in names]
        free = [name for name in parameters if name not in names.values()]
        alike = [(axis, name) for axis in left for name in free if is_like(axis, name)]
        for axis, name in alike:
            if sum(axis == other or name == its for other, its in alike) == 1:
                names[axis] = name
    return names


def _has_same_words(axis: str, parameter: str) -> bool:
    """As `Flow rate` has with `flow_rate`, and `lambda` with `lambda_`."""
    return _words(axis) == _words(parameter)


def _begins_with(axis: str, parameter: str) -> bool:
    """As `X (mm)` and `x_mm` do with `x`."""
    opening = _words(parameter)
    return bool(opening) and _words(axis)[: len(opening)] == opening


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())
