"""Examples in batches. Painting one costs half as much as learning from it, so each is used a few times, mirrored."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from training.canvas import Layer
from winkeye.vision.model import channels

Example = tuple[Layer, Layer]

_USES = 2.7
_BATCHES_KEPT = 100


def batches(
    examples: Callable[[Generator], list[Example]],
    mirrored: Callable[[Layer, Layer, Generator], Example],
    size: int,
    rng: Generator,
) -> Iterator[list[Tensor]]:
    kept: deque[Example] = deque(maxlen=_BATCHES_KEPT * size)
    wanted = 10.0 * size
    while True:
        while wanted > 0:
            kept.extend(fresh := examples(rng))
            wanted -= len(fresh)
        wanted += size / _USES
        chosen = [kept[index] for index in rng.integers(len(kept), size=size)]
        inputs, outputs = (np.stack(part) for part in zip(*chosen, strict=True))
        parts = mirrored(inputs, outputs, rng)
        tensors = (torch.from_numpy(np.ascontiguousarray(part)) for part in parts)
        yield [part.contiguous(memory_format=torch.channels_last) if part.ndim == 4 else part for part in tensors]


def mirrored_views(views: Layer, wanted: Layer, rng: Generator) -> Example:
    turns, axis = int(rng.integers(4)), (2,) * int(rng.integers(2))
    if views.shape[1] == channels.FINDER_LEAN.stop:
        along, down = views[:, channels.FINDER_LEAN].swapaxes(0, 1)
        for _ in range(turns):
            along, down = down, -along
        views[:, channels.FINDER_LEAN] = np.stack([along, -down if axis else down], axis=1)
    return np.flip(np.rot90(views, turns, (2, 3)), axis), np.flip(np.rot90(wanted, turns, (2, 3)), axis)


def mirrored_pairs(pairs: Layer, wanted: Layer, rng: Generator) -> Example:
    """Examples come with the upper wink first, so half of each batch are swapped."""
    pairs[::2], wanted[::2] = channels.swapped(pairs[::2]), wanted[::2, channels.SWAPPED_OUTPUTS]
    if rng.integers(2):
        pairs = pairs[:, :, ::-1]
        pairs[:, channels.PAIR_LEAN_ACROSS] *= -1
    return pairs, wanted
