"""Writes ONNX's own test cases for the given operators, each as a model with one input.

Usage: node_cases.py FOLDER OPERATOR...
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
import onnx
from onnx.backend.test.case.node import collect_testcases

folder, operators = Path(sys.argv[1]), set(sys.argv[2:])
warnings.simplefilter("ignore")


def as_array(value):
    if isinstance(value, onnx.TensorProto):
        return onnx.numpy_helper.to_array(value)
    return np.asarray(value) if isinstance(value, (np.ndarray, np.generic)) else None


for case in collect_testcases(None):
    graph = case.model.graph
    inputs, outputs = ([as_array(value) for value in part] for part in case.data_sets[0])
    used = {node.op_type for node in graph.node}
    # Sequences, optional values and texts cannot be rows of a table.
    has_arrays = all(a is not None and a.dtype.kind not in "OUS" for a in inputs + outputs)
    if not inputs or not has_arrays or not used <= operators:
        continue
    for value, array in list(zip(graph.input, inputs))[1:]:
        graph.initializer.append(onnx.numpy_helper.from_array(array, value.name))
    own = folder / case.name
    own.mkdir()
    onnx.save(case.model, own / "model.onnx")
    np.save(own / "data.npy", inputs[0].astype(float)[np.newaxis])
    expected = {
        value.name: [str(x) for x in array.astype(float).ravel()]
        for value, array in zip(graph.output, outputs)
    }
    (own / "expected.json").write_text(json.dumps(expected))
