"""Writes photo.csv, from "camera" by Lav Varshney (CC0), and two made-up tables of pay."""

from pathlib import Path

import numpy as np
from skimage.data import camera
from skimage.transform import downscale_local_mean

EXAMPLES = Path(__file__).parent.parent
STAFF = 200


def write_photo() -> None:
    figure = camera()[40:424, 60:444]
    np.savetxt(EXAMPLES / "photo.csv", downscale_local_mean(figure, 6).round(), "%d", ",")


def write_salaries() -> None:
    generator = np.random.default_rng(1)
    engineering = generator.random(STAFF) < 0.4
    salary = (generator.lognormal(11, 0.25, STAFF) * (1 + 0.2 * engineering)).round(-2)
    bonus = (salary * generator.uniform(0, 0.15, STAFF)).round(-1)
    rows = np.column_stack([np.arange(1, STAFF + 1), engineering, salary, bonus])
    header = "id,engineering,salary,bonus"
    np.savetxt(EXAMPLES / "salaries.csv", rows, "%d", ",", header=header, comments="")


def write_staff() -> None:
    generator = np.random.default_rng(2)
    typical = {"Engineering": 88000, "Sales": 64000, "Support": 46000}
    departments = generator.choice(list(typical), 40)
    rows = [f"{name},{round(typical[name] * generator.lognormal(0, 0.2), -2):.0f}" for name in departments]
    (EXAMPLES / "staff.csv").write_text("\n".join(["department,pay", *rows, ""]))


if __name__ == "__main__":
    write_photo()
    write_salaries()
    write_staff()
