"""Writes the keras-* folders: small networks with random weights, from Keras on TensorFlow."""

from pathlib import Path

import keras
import numpy as np
from answers import save_answers
from keras import layers

keras.utils.set_random_seed(1)
MODELS = {
    "images": [
        keras.Input([8, 8, 2]),
        layers.Rescaling(2, -1),
        layers.Conv2D(3, 3, strides=2, padding="same", activation="relu"),
        layers.MaxPooling2D(3, 2, padding="same"),
        layers.BatchNormalization(),
        layers.Flatten(),
        layers.Dense(3, activation="softmax"),
    ],
    "table": [
        keras.Input([5]),
        layers.Dense(4, activation="silu"),
        layers.LayerNormalization(),
        layers.Dense(3, activation="tanh"),
        layers.Dense(1),
    ],
}
for name, steps in MODELS.items():
    model = keras.Sequential(steps)
    model.set_weights([w + np.random.rand(*w.shape) / 5 for w in model.get_weights()])
    data = np.random.rand(4, *model.input_shape[1:]).astype(np.float32)
    model(data)
    folder = Path(__file__).parent / f"keras-{name}"
    folder.mkdir(exist_ok=True)
    model.export(folder / "model.onnx", format="onnx")
    save_answers(folder, data)
