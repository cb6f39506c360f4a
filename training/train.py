"""Trains a network and writes it for OpenCV: python -m training.train {scout,finder} STEPS [--tiles FOLDER]"""

import argparse
import pickle
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from training import networks
from training.canvas import Layer
from training.finder_examples import UNKNOWN, finder_example
from training.scout_examples import scout_example
from winkeye.vision.model import channels

MODELS = Path(__file__).parents[1] / "vision" / "model"
_BATCH = 16
# Painting an example costs about half as much as learning from it, so each is used a few times, turned and mirrored.
_FRESH_PER_BATCH = 6
_KEPT = 1500
_SAVE_EVERY = 500


def finder_loss(output: Tensor, wanted: Tensor) -> Tensor:
    peaks = wanted[:, channels.CENTRES]
    centres = functional.binary_cross_entropy_with_logits(output[:, channels.CENTRES], peaks, 1 + 2 * peaks)
    facts = slice(channels.COVERED.start, channels.COVERING.stop)
    known = wanted[:, facts] != UNKNOWN
    order = functional.binary_cross_entropy_with_logits(output[:, facts][known], wanted[:, facts][known])
    radii = wanted[:, channels.OTHER_RADIUS]
    radius = ((output[:, channels.OTHER_RADIUS] - radii).abs() * (radii != UNKNOWN)).mean()
    surfaces = functional.cross_entropy(output[:, channels.SURFACES], wanted[:, -1].long())
    return 150 * centres + 0.5 * order + 60 * radius + 2 * surfaces


def scout_loss(output: Tensor, wanted: Tensor) -> Tensor:
    return 10 * functional.binary_cross_entropy_with_logits(output, wanted)


def batches(example: Callable[[Generator], tuple[Layer, Layer]], rng: Generator) -> Iterator[list[Tensor]]:
    kept = deque((example(rng) for _ in range(10 * _BATCH)), _KEPT)
    while True:
        kept.extend(example(rng) for _ in range(_FRESH_PER_BATCH))
        chosen = [kept[index] for index in rng.integers(len(kept), size=_BATCH)]
        turns, axis = int(rng.integers(4)), (2,) * int(rng.integers(2))
        parts = (torch.from_numpy(np.stack(part)).rot90(turns, (2, 3)).flip(axis) for part in zip(*chosen, strict=True))
        yield [part.contiguous(memory_format=torch.channels_last) for part in parts]


@torch.no_grad()
def muon_step(weights: Tensor, momentum: Tensor, rate: float) -> None:
    """Muon: the step's singular values are evened out. PyTorch's own takes no convolutions, and is slow on a CPU."""
    momentum.lerp_(weights.grad, 0.08)
    step = weights.grad.lerp(momentum, 0.92).reshape(len(weights), -1)
    step = step / (step.norm() + 1e-9)
    for _ in range(5):
        gram = step @ step.T
        step = 3.4445 * step + (2.0315 * gram @ gram - 4.775 * gram) @ step
    weights.mul_(1 - 0.03 * rate).sub_(step.reshape(weights.shape), alpha=rate)


def train(
    network: networks.Hourglass, loss: Callable[..., Tensor], data: Iterator[list[Tensor]], steps: int, path: Path
) -> None:
    network.to(memory_format=torch.channels_last)
    inner = {w: torch.zeros_like(w) for w in network.parameters() if w.ndim == 4 and w is not network.head.weight}
    adam = torch.optim.AdamW([w for w in network.parameters() if w not in inner], betas=(0.9, 0.97), weight_decay=0)
    total = 0.0
    for step in range(1, steps + 1):
        pace = min(step / 60, 1, 1.4 * (1 - step / steps) + 0.005)
        views, wanted = next(data)
        network.zero_grad()
        error = loss(network(views), wanted)
        error.backward()
        adam.param_groups[0]["lr"] = 0.005 * pace
        adam.step()
        for weights, momentum in inner.items():
            muon_step(weights, momentum, 0.012 * pace)
        total += error.item()
        if step % _SAVE_EVERY == 0 or step == steps:
            print(f"Step {step} of {steps}: loss {total / ((step - 1) % _SAVE_EVERY + 1):.4f}", flush=True)
            total = 0.0
            export(network, views[:1], path)


def export(network: networks.Hourglass, view: Tensor, path: Path) -> None:
    free = {"view": {2: "rows", 3: "columns"}}
    torch.onnx.export(network.eval(), (view,), path, input_names=["view"], dynamic_axes=free, dynamo=False)
    network.train()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=["scout", "finder"])
    parser.add_argument("steps", type=int)
    parser.add_argument("--tiles", type=Path, default=Path("build/tiles"), help="from training.tracing")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=MODELS)
    asked = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(asked.seed)
    rng, path = np.random.default_rng(asked.seed), asked.out / f"{asked.network}.onnx"
    if asked.network == "scout":
        train(networks.scout(), scout_loss, batches(scout_example, rng), asked.steps, path)
        return
    tiles = [tile for file in sorted(asked.tiles.glob("*.pickle")) for tile in pickle.loads(file.read_bytes())]
    if not tiles:
        parser.error(f"There are no tiles in {asked.tiles}. Make them with `python -m training.tracing`.")
    train(networks.finder(), finder_loss, batches(partial(finder_example, tiles), rng), asked.steps, path)


if __name__ == "__main__":
    main()
