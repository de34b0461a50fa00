"""An instrument's loop that rides out a lost network, on the server at STRANDLINE_URL.

python3 examples/instrument.py "$(strandline create --spec examples/wafer.json)"
"""

import math
import sys

import strandline


def thickness(x: float, y: float) -> float:
    """Stands in for the instrument: a film's thickness, in nm."""
    return 100 + 8 * math.exp(-((x - 10) ** 2 + (y + 5) ** 2) / 800)


if __name__ == "__main__":
    campaign = strandline.connect(patience=math.inf).campaign(sys.argv[1])
    print(campaign.run(thickness).readings, "readings")
