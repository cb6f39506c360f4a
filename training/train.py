"""Trains a network and writes it for OpenCV: python -m training.train {scout,finder,judge} STEPS [--tiles FOLDER]"""

import argparse
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from onnx import numpy_helper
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
_SAVE_EVERY, _FIRST_REPORT = 500, 30
# One scene in this many is kept out of training, to report on.
_HELD_OUT_EVERY, _HELD_OUT_BATCHES = 20, 25
# Of the full learning rate, for weights that have been trained already.
_GOING_ON = 0.5
# Weights that were trained on are averaged with those that they began as, which carries over better to photographs
# (Wortsman and others, 2022). This is the new weights' share.
_NEW_SHARE = 0.7

Batch = list[Tensor]
Loss = Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Plan:
    steps: int
    path: Path
    pace: float
    is_half_precision: bool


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
    assert weights.grad is not None
    momentum.lerp_(weights.grad, 0.08)
    step = weights.grad.lerp(momentum, 0.92).reshape(len(weights), -1)
    step = step / (step.norm() + 1e-9)
    for _ in range(5):
        gram = step @ step.T
        step = 3.4445 * step + (2.0315 * gram @ gram - 4.775 * gram) @ step
    weights.mul_(1 - 0.03 * rate).sub_(step.reshape(weights.shape), alpha=rate)


@torch.no_grad()
def start_from(network: nn.Module, path: Path, views: Tensor) -> None:
    """Takes up exported weights. Export folds each batch norm into its convolution, so that is undone here."""
    graph = onnx.load(path).graph
    arrays = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    saved = (node.input[1:] for node in graph.node if node.op_type == "Conv")
    biases: list[Tensor] = []
    lengths: list[Tensor] = []

    def fill(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        if isinstance(layer, nn.Conv2d):
            weight, bias = (arrays[name] for name in next(saved))
            # Inputs that the network has gained since start with no say.
            layer.weight.zero_()[:, : weight.shape[1]] = weight
            biases.append(bias)
            if layer.bias is not None:
                layer.bias.copy_(bias)
            else:
                # Muon's steps suit filters of about the length that they start with.
                lengths.append(weight.flatten(1).norm(dim=1) + 1e-9)
                layer.weight /= lengths[-1][:, None, None, None]
        elif isinstance(layer, nn.BatchNorm2d):
            variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
            layer.weight.copy_((variance + layer.eps).sqrt() * lengths[-1])
            layer.bias.copy_(mean * lengths[-1] + biases[-1])

    hooks = [layer.register_forward_pre_hook(fill) for layer in network.modules()]
    network(views)
    for hook in hooks:
        hook.remove()


def train(network: nn.Module, loss: Loss, data: Iterator[Batch], held_out: list[Batch], plan: Plan) -> None:
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    head = network.get_parameter("head.weight")
    inner = {w: torch.zeros_like(w) for w in network.parameters() if w.ndim == 4 and w is not head}
    adam = torch.optim.AdamW([w for w in network.parameters() if w not in inner], betas=(0.9, 0.97), weight_decay=0)
    for step in range(1, plan.steps + 1):
        pace = plan.pace * min(step / 60, 1, 1.4 * (1 - step / plan.steps) + 0.005)
        views, wanted = next(data)
        network.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=plan.is_half_precision):
            output = network(views)
        torch.autograd.backward(loss(output.float(), wanted))
        adam.param_groups[0]["lr"] = 0.005 * pace
        adam.step()
        for weights, momentum in inner.items():
            muon_step(weights, momentum, 0.012 * pace)
        if step % _SAVE_EVERY == 0 or step in (_FIRST_REPORT, plan.steps):
            print(f"Step {step} of {plan.steps}: held-out loss {mean_loss(network, loss, held_out):.4f}", flush=True)
            export(network, views[:1], plan.path)


@torch.no_grad()
def mean_loss(network: nn.Module, loss: Loss, data: list[Batch]) -> float:
    network.eval()
    mean = float(np.mean([loss(network(views), wanted).item() for views, wanted in data]))
    network.train()
    return mean


def export(network: nn.Module, view: Tensor, path: Path) -> None:
    free = {"view": {0: "pairs"} if isinstance(network, networks.Judge) else {2: "rows", 3: "columns"}}
    torch.onnx.export(network.eval(), (view,), path, input_names=["view"], dynamic_axes=free, dynamo=False)
    network.train()


def average_with(start: onnx.ModelProto, path: Path) -> None:
    trained = onnx.load(path)
    were, are = ({each.name: each for each in model.graph.initializer} for model in (start, trained))
    convolutions = ([node for node in model.graph.node if node.op_type == "Conv"] for model in (start, trained))
    for was, now in zip(*convolutions, strict=True):
        for old, new in zip(was.input[1:], now.input[1:], strict=True):
            before, weights = numpy_helper.to_array(were[old]), _NEW_SHARE * numpy_helper.to_array(are[new])
            weights[tuple(map(slice, before.shape))] += (1 - _NEW_SHARE) * before
            are[new].CopyFrom(numpy_helper.from_array(weights, new))
    onnx.save(trained, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=["scout", "finder", "judge"])
    parser.add_argument("steps", type=int)
    parser.add_argument("--tiles", type=Path, default=Path("build/tiles"), help="from training.tracing")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=MODELS)
    parser.add_argument("--start", type=Path, help="exported weights to go on from")
    parser.add_argument("--bfloat16", action="store_true", help="twice as fast, where the processor has it")
    asked = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(asked.seed)
    rng, path = np.random.default_rng(asked.seed), asked.out / f"{asked.network}.onnx"
    scenes = [pickle.loads(file.read_bytes()) for file in sorted(asked.tiles.glob("*.pickle"))]
    if len(scenes) < 2 and asked.network != "scout":
        parser.error(f"There are too few tiles in {asked.tiles}. Make them with `python -m training.tracing`.")

    def data(is_held_out: bool) -> Iterator[Batch]:
        tiles = [tile for n, scene in enumerate(scenes) if (n % _HELD_OUT_EVERY == 0) == is_held_out for tile in scene]
        if asked.network == "judge":
            return batches(partial(judge_examples, tiles), mirrored_pairs, _PAIRS_PER_BATCH, rng)
        examples = partial(finder_examples, tiles) if asked.network == "finder" else scout_examples
        return batches(examples, mirrored_views, _VIEWS_PER_BATCH, rng)

    kinds: dict[str, tuple[Callable[[], nn.Module], Loss]] = {
        "scout": (networks.scout, scout_loss),
        "finder": (networks.finder, finder_loss),
        "judge": (networks.Judge, judge_loss),
    }
    make, loss = kinds[asked.network]
    network, held_out = make(), list(islice(data(is_held_out=True), min(_HELD_OUT_BATCHES, asked.steps)))
    if asked.start:
        start_from(network, asked.start, torch.cat([views for views, _ in held_out[:8]]))
    plan = Plan(asked.steps, path, _GOING_ON if asked.start else 1.0, asked.bfloat16)
    start = onnx.load(asked.start) if asked.start else None
    train(network, loss, data(is_held_out=False), held_out, plan)
    if start:
        average_with(start, path)


if __name__ == "__main__":
    main()
