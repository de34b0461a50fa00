"""How things show themselves in a notebook. All text passes through here, and is escaped."""

import math
from collections.abc import Iterable
from html import escape
from typing import Any


def table(
    caption: str,
    rows: Iterable[Iterable[Any]],
    headings: Iterable[str] = (),
    link: str | None = None,
) -> str:
    title = escape(caption)
    if link:
        title = f'<a href="{escape(link)}" target="_blank">{title}</a>'
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    # The classes keep a notebook from reading dollar signs as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{title}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def _cell(value: Any) -> str:
    if isinstance(value, float):
        value = None if math.isnan(value) else f"{value:.6g}"
    return f"<td>{'' if value is None else escape(str(value))}</td>"
