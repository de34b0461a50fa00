"""A calibration's answer."""

from typing import TYPE_CHECKING

import numpy as np

from ._extras import require
from ._html import table
from ._json import Record
from ._table import frame_of

if TYPE_CHECKING:
    import pandas
    import xarray


class Posterior(Record):
    """The `parameters`, `modes`, `draws`, `predictions`, `best` run and warning flags."""

    def to_pandas(self) -> "pandas.DataFrame":
        """The draws, with a column for each parameter."""
        return frame_of({name: np.array(draws) for name, draws in self.draws.items()})

    def to_xarray(self) -> "xarray.Dataset":
        """The draws as ArviZ reads them.

        They are shuffled, and so make one chain: take `r_hat` and `ess` from `parameters`.
        """
        require("xarray")
        import xarray

        draws = xarray.Dataset({name: (("chain", "draw"), [d]) for name, d in self.draws.items()})
        return draws.assign_coords({name: np.arange(size) for name, size in draws.sizes.items()})

    def __repr__(self) -> str:
        means = (f"{name} = {p.mean:.4g} ± {p.sd:.2g}" for name, p in self.parameters.items())
        return f"<{self._title()}: {', '.join(means)}>"

    def _repr_html_(self) -> str:
        rows = [(name, p.mean, p.sd, *p.interval, p.r_hat) for name, p in self.parameters.items()]
        headings = ["", "mean", "sd", "2.5%", "97.5%", "r_hat"]
        return table(self._title(), rows, headings)

    def _title(self) -> str:
        return f"Posterior of {len(self.modes)} modes" if len(self.modes) > 1 else "Posterior"
