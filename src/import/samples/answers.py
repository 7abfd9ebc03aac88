"""Saves a model's data, and what ONNX Runtime gives for each row of it."""

import json

import numpy as np
import onnxruntime

onnxruntime.set_default_logger_severity(3)


def numbers(value, classes):
    if isinstance(value, list):
        return [list(row.values()) for row in value]
    if value.dtype == object:
        return [classes.index(label) for label in value.ravel()]
    return value


def save_answers(folder, data, classes=None):
    session = onnxruntime.InferenceSession(str(folder / "model.onnx"))
    inputs = session.get_inputs()
    size = inputs[0].shape[0] if isinstance(inputs[0].shape[0], int) else 1
    answers = {output.name: [] for output in session.get_outputs()}
    for start in range(0, len(data), size):
        batch = data[start : start + size].astype(np.float32)
        parts = np.split(batch, len(inputs), axis=1)
        results = session.run(None, {one.name: part for one, part in zip(inputs, parts)})
        for name, value in zip(answers, results):
            answers[name] += [float(f"{x:.7g}") for x in np.ravel(numbers(value, classes))]
    np.save(folder / "data.npy", data)
    (folder / "expected.json").write_text(json.dumps(answers) + "\n")
