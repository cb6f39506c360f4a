"""Trains a network and writes it for OpenCV: python -m training.train {scout,finder,judge} STEPS [--tiles FOLDER]"""

import argparse
import pickle
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training import networks
from training.batches import batches, mirrored_pairs, mirrored_views
from training.finder_examples import UNKNOWN, finder_examples
from training.judge_examples import judge_examples
from training.scout_examples import scout_examples
from winkeye.vision.model import channels

MODELS = Path(__file__).parents[1] / "vision" / "model"
_VIEWS_PER_BATCH, _PAIRS_PER_BATCH = 16, 64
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


def judge_loss(output: Tensor, wanted: Tensor) -> Tensor:
    output, lengths = output.flatten(1), slice(channels.OVERLAP, None)
    relation = functional.cross_entropy(output[:, channels.RELATION], wanted[:, channels.RELATION])
    return relation + 1.5 * functional.smooth_l1_loss(output[:, lengths], wanted[:, lengths], beta=0.1)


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
    network: nn.Module, loss: Callable[..., Tensor], data: Iterator[list[Tensor]], steps: int, path: Path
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


def export(network: nn.Module, view: Tensor, path: Path) -> None:
    free = {"view": {0: "pairs"} if isinstance(network, networks.Judge) else {2: "rows", 3: "columns"}}
    torch.onnx.export(network.eval(), (view,), path, input_names=["view"], dynamic_axes=free, dynamo=False)
    network.train()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=["scout", "finder", "judge"])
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
    tiles = [tile for file in sorted(asked.tiles.glob("*.pickle")) for tile in pickle.loads(file.read_bytes())]
    if not tiles and asked.network != "scout":
        parser.error(f"There are no tiles in {asked.tiles}. Make them with `python -m training.tracing`.")
    make, loss, examples, mirrored, size = {
        "scout": (networks.scout, scout_loss, scout_examples, mirrored_views, _VIEWS_PER_BATCH),
        "finder": (networks.finder, finder_loss, partial(finder_examples, tiles), mirrored_views, _VIEWS_PER_BATCH),
        "judge": (networks.Judge, judge_loss, partial(judge_examples, tiles), mirrored_pairs, _PAIRS_PER_BATCH),
    }[asked.network]
    train(make(), loss, batches(examples, mirrored, size, rng), asked.steps, path)


if __name__ == "__main__":
    main()
