"""The three networks."""

import torch
from torch import Tensor, nn

from winkeye.vision.model import channels
from winkeye.vision.model.channels import CENTRES, FINDER_CHANNELS, INPUT_CHANNELS, Mark


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, dilation: int = 1) -> nn.Module:
    padding = dilation * (kernel - 1) // 2
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Hourglass(nn.Module):
    """Halves its picture twice below its output, for context, and adds that back."""

    def __init__(self, stem: nn.Module, widths: tuple[int, int, int], features: int, outputs: int) -> None:
        super().__init__()
        fine, middle, coarse = widths
        self.stem, self.fine = stem, _layer(fine, fine)
        self.to_middle, self.middle = _layer(fine, middle, stride=2), _layer(middle, middle)
        self.to_coarse = _layer(middle, coarse, stride=2)
        self.coarse = nn.ModuleList([_layer(coarse, coarse), _layer(coarse, coarse, dilation=2)])
        self.from_coarse, self.merged = _layer(coarse, middle, 1), _layer(middle, middle)
        self.from_middle, self.features = _layer(middle, fine, 1), _layer(fine, features)
        self.head = nn.Conv2d(features, outputs, 1)

    def forward(self, view: Tensor) -> Tensor:
        fine = self.fine(self.stem(view))
        middle = self.to_middle(fine)
        middle = middle + self.middle(middle)
        coarse = self.to_coarse(middle)
        for layer in self.coarse:
            coarse = coarse + layer(coarse)
        middle = middle + _doubled(self.from_coarse(coarse))
        middle = middle + self.merged(middle)
        marks: Tensor = self.head(self.features(fine + _doubled(self.from_middle(middle))))
        return marks


class Judge(nn.Module):
    """Halves its picture three times, and then takes all of it in at once."""

    def __init__(self) -> None:
        super().__init__()
        self.halvings = nn.ModuleList(
            [_layer(channels.PAIR_CHANNELS, 24, 4, 2), _layer(24, 40, stride=2), _layer(40, 56, stride=2)]
        )
        self.residuals = nn.ModuleList([_layer(width, width) for width in (24, 40, 56)])
        rows, columns = channels.PAIR_SHAPE
        whole = nn.Conv2d(16, 56, (rows // 8, columns // 8), bias=False)
        self.features = nn.Sequential(_layer(56, 16, 1), whole, nn.BatchNorm2d(56), nn.ReLU(inplace=True))
        self.head = nn.Conv2d(56, channels.JUDGE_CHANNELS, 1)

    def forward(self, view: Tensor) -> Tensor:
        for halving, residual in zip(self.halvings, self.residuals, strict=True):
            view = halving(view)
            view = view + residual(view)
        verdict: Tensor = self.head(self.features(view))
        return verdict


def _doubled(features: Tensor) -> Tensor:
    return nn.functional.interpolate(features, scale_factor=2)


def finder() -> Hourglass:
    network = Hourglass(_layer(channels.FINDER_LEAN.stop, 24, 4, 2), (24, 64, 80), 48, FINDER_CHANNELS)
    with torch.no_grad():
        network.get_parameter("head.bias")[CENTRES] = -6
    return network


def scout() -> Hourglass:
    stem = nn.Sequential(_layer(INPUT_CHANNELS, 16, 4, 2), _layer(16, 24, 4, 2))
    return Hourglass(stem, (24, 32, 48), 16, len(Mark))
