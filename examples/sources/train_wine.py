"""Trains the model of wine-classifier.he, and writes it, also as ONNX, and the wines it has not seen."""

import csv
from pathlib import Path

from skl2onnx import to_onnx
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

wine = load_wine()
training, held_out, known, growers = train_test_split(
    wine.data, wine.target, test_size=30, random_state=1, stratify=wine.target
)
scaler = StandardScaler().fit(training)
model = LogisticRegression().fit(scaler.transform(training), known)
print(f"{model.score(scaler.transform(held_out), growers):.0%} of the held-out wines are right")


def write(name, header, rows):
    with open(Path(__file__).parents[1] / name, "w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([f"{x:.5g}" for x in row] for row in rows)


names = [name.split("/")[0] for name in wine.feature_names]
write("wines.csv", [*names, "grower"], ([*row, y] for row, y in zip(held_out, growers, strict=True)))
columns = zip(scaler.mean_, scaler.scale_, *model.coef_, strict=True)
write("wine-model.csv", ["mean", "spread", "weight0", "weight1", "weight2"], columns)
print("bias", model.intercept_.round(4))
exported = to_onnx(make_pipeline(scaler, model), training[:1].astype("float32"))
(Path(__file__).parents[1] / "wine.onnx").write_bytes(exported.SerializeToString())
