"""Writes the torch-* folders: small networks with random weights, from both of PyTorch's exporters."""

from pathlib import Path

import onnx
import torch
from answers import save_answers
from torch import nn


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.BatchNorm2d(2), nn.Conv2d(2, 4, 3, 2, 1), nn.BatchNorm2d(4))
        self.grouped = nn.Conv2d(4, 4, 3, padding=2, dilation=2, groups=2)
        self.head = nn.Linear(20, 3)

    def forward(self, image):
        x = torch.relu(self.stem(image))
        x = nn.functional.relu6(x + self.grouped(x))
        peaks = nn.functional.max_pool2d(x, 3, 2, ceil_mode=True)
        both = torch.cat([peaks.view(x.size(0), -1), x.mean((2, 3))], 1)
        return torch.log_softmax(self.head(both), 1)


def signal():
    return nn.Sequential(
        nn.Conv1d(2, 3, 4, padding="same"),
        nn.LeakyReLU(),
        nn.AvgPool1d(3, 2, 1, count_include_pad=False),
        nn.Flatten(),
        nn.Linear(12, 6),
        nn.LayerNorm(6),
        nn.GELU(),
        nn.Dropout(),
        nn.Linear(6, 4),
        nn.SiLU(),
        nn.Linear(4, 1),
        nn.Sigmoid(),
    )


for name, make, shape, batch in [("residual", Residual, [2, 8, 8], 2), ("signal", signal, [2, 8], 1)]:
    torch.manual_seed(1)
    model, data = make(), torch.rand(4, *shape)
    for weight in model.parameters():
        weight.data += torch.randn_like(weight) / 10
    model(data)  # Gives the batch normalizations their statistics.
    for exporter, dynamo in [("dynamo", True), ("script", False)]:
        folder = Path(__file__).parent / f"torch-{name}-{exporter}"
        folder.mkdir(exist_ok=True)
        path = folder / "model.onnx"
        torch.onnx.export(model.eval(), (data[:batch],), str(path), dynamo=dynamo)
        # Each node has the stack trace of the export, with the paths of this computer.
        exported = onnx.load(path, load_external_data=False)
        for node in exported.graph.node:
            node.ClearField("metadata_props")
            node.ClearField("doc_string")
        path.write_bytes(exported.SerializeToString())
        save_answers(folder, data.numpy())
