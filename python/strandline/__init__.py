"""Finds where a costly measurement crosses a threshold, in as few measurements as possible.

Start with `local`, which runs the server that comes with this package, or with `connect`.
"""

from importlib.metadata import version

from ._campaign import Campaign
from ._errors import (
    Conflict,
    Denied,
    Error,
    Invalid,
    NoPoint,
    NotFound,
    TooManyFailures,
    Unavailable,
)
from ._json import Record
from ._lab import Lab, connect, local
from ._map import Map
from ._posterior import Posterior
from ._readings import Reading, Suggestion
from ._series import Series
from ._table import Table

__version__ = version("strandline")
__all__ = [
    "Campaign",
    "Conflict",
    "Denied",
    "Error",
    "Invalid",
    "Lab",
    "Map",
    "NoPoint",
    "NotFound",
    "Posterior",
    "Reading",
    "Record",
    "Series",
    "Suggestion",
    "Table",
    "TooManyFailures",
    "Unavailable",
    "connect",
    "local",
]
