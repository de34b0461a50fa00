"""Finds the distortions under which a classifier of digits keeps its error below a limit.

One measurement distorts the test images and counts the mistakes. The campaign of an earlier model,
trained on 75% of the training images, is the prior for that of the final model.

pip install . scikit-learn && python3 examples/model_assurance.py
"""

import math
import random
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import affine_transform
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

import strandline

Point = dict[str, float]

ERROR_LIMIT = 0.25
RANGES = {"rotation": (-40, 40), "scale": (0.6, 1.4), "shear": (-0.6, 0.6)}


def distort(images: NDArray[np.float64], point: Point) -> NDArray[np.float64]:
    """Shears, rotates (in degrees) and scales rows of 8 by 8 pixels about their centres."""
    angle = math.radians(point["rotation"])
    rotation = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    inverse = np.eye(3)
    inverse[1:, 1:] = np.linalg.inv(point["scale"] * rotation @ [[1, 0], [point["shear"], 1]])
    centre = np.array([0, 3.5, 3.5])
    stack, offset = images.reshape(-1, 8, 8), centre - inverse @ centre
    moved = affine_transform(stack, inverse, offset, order=1, mode="grid-constant")
    return np.reshape(moved, images.shape)


def error_rate(training_share: float) -> Callable[[Point], float]:
    """Trains a model, and returns the measurement of its error under a distortion."""
    images, digits = load_digits(return_X_y=True)
    train, test, train_digits, test_digits = train_test_split(images / 16, digits, random_state=0)
    used = round(training_share * len(train))
    model = LogisticRegression(max_iter=500).fit(train[:used], train_digits[:used])
    return lambda point: 1 - float(model.score(distort(test, point), test_digits))


def assure(campaign: strandline.Campaign, measure: Callable[[Point], float]) -> None:
    """Runs a campaign, and prints how good its map is."""
    count = campaign.run(measure).readings

    # This model is so cheap to test that the map can be checked against the truth.
    draw = random.Random(0).uniform
    points = [{axis: draw(*bounds) for axis, bounds in RANGES.items()} for _ in range(400)]
    truth = [measure(point) < ERROR_LIMIT for point in points]
    score = f1_score(truth, campaign.predict(points)["mean"] < ERROR_LIMIT)
    print(f"{campaign.name}: {count} measurements, F1 {score:.2f}")


if __name__ == "__main__":
    axes = [{"name": axis, "min": low, "max": high} for axis, (low, high) in RANGES.items()]
    lab, final = strandline.connect(), error_rate(1.0)
    create = partial(lab.create, domain={"axes": axes}, threshold=ERROR_LIMIT, side="below", seed=1)
    earlier = create("Earlier model", budget=60)
    assure(earlier, error_rate(0.75))
    assure(create("Final model, from scratch", budget=15), final)
    assure(create("Final model, with the prior", budget=15, prior=earlier), final)
