"""Path-traces tiles with Mitsuba: python -m training.tracing FOLDER SEED SCENES"""

import argparse
import pickle
from pathlib import Path

import cv2
import drjit as dr
import mitsuba as mi
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from training.canvas import Layer
from training.heaps import POT_FLOOR_MM, TILE_MM, Body, Role, Vector, direction, random_heap
from training.tiles import BRIGHT_POT, DARK_POT, TILE_PX, TILE_PX_PER_MM, Tile

mi.set_variant("llvm_ad_rgb")

_TILES_PER_SCENE = 24
_PITCH_MM = 260.0
_SAMPLES = 8
_SEGMENTS = 40
# The three channels hold no colours, but three experiments: black plastic, a dark pot and a bright pot.
_FELT, _DISC, _POT = np.full(3, 0.55), np.array([0, 0.3, 0.3]), np.array([0, DARK_POT, BRIGHT_POT])


def traced_tiles(rng: Generator) -> list[Tile]:
    """Tiles of one scene share their lamps and the make of their winks. Half have a late game's tall piles."""
    is_tall = rng.random() < 0.5
    sky, lamps = _sky(rng)
    is_thick = rng.random() < 0.25 and not is_tall
    thickness = rng.uniform(2, 4.5) if is_thick else rng.uniform(1.2, 2.1)
    dome = rng.uniform(0, 4) * (rng.random() < 0.5) if is_thick else rng.uniform(0.03, rng.choice([0.4, 0.9]))
    bevel = rng.uniform(0.2, 0.5) * thickness
    leans = [_lean(rng, lamps, is_tall) for _ in range(_TILES_PER_SCENE)]
    heaps = [random_heap(rng, thickness, lean, is_tall) for lean in leans]
    origins = np.outer(np.arange(_TILES_PER_SCENE), (_PITCH_MM, 0))

    discs, pots = [], []
    for origin, heap in zip(origins, heaps, strict=True):
        for number, body in enumerate(heap, 1):
            if body.role is Role.POT:
                pots.append((number, _turned(_pot_profile(body), body, origin)))
            else:
                profile = _disc_profile(body, min(dome, 0.45) if body.role is Role.POTTED else dome, bevel)
                discs.append((number, _turned(profile, body, origin)))
    felt = {"type": "diffuse", "reflectance": {"type": "rgb", "value": _FELT.tolist()}}
    shapes = {
        "discs": _mesh(discs, _DISC, float(np.exp(rng.uniform(np.log(0.03), np.log(0.3))))),
        **({"pots": _mesh(pots, _POT, rng.uniform(0.05, 0.25))} if pots else {}),
    }
    upright = mi.ScalarTransform4f().rotate([1, 0, 0], 90)
    scene = mi.load_dict(
        {
            "type": "scene",
            "sky": {"type": "envmap", "bitmap": mi.Bitmap(sky), "to_world": upright},
            "felt": {"type": "rectangle", "to_world": mi.ScalarTransform4f().scale([8000, 2000, 1]), "bsdf": felt},
        }
        | {name: mesh for name, (mesh, _) in shapes.items()},
        optimize=False,
    )

    axis = (np.arange(TILE_PX) + 0.5) / TILE_PX_PER_MM - TILE_MM / 2
    grid = np.stack([*np.meshgrid(axis, axis), np.zeros((TILE_PX, TILE_PX))], axis=-1).reshape(-1, 3)
    ways = np.repeat([(*lean, -1) for lean in leans], len(grid), axis=0)
    starts = np.concatenate([grid + np.append(origin, 0) for origin in origins]) - 45 * ways
    rays = mi.Ray3f(mi.Point3f(starts.T.astype("f")), dr.normalize(mi.Vector3f(ways.T.astype("f"))))
    hits = scene.ray_intersect(rays)
    owners: NDArray[np.uint8] = np.zeros(len(starts), np.uint8)
    albedo = np.tile(_FELT, (len(starts), 1))
    for name, (mesh, numbers) in shapes.items():
        mine = np.array(hits.shape == mi.ShapePtr(mesh))
        owners[mine], albedo[mine] = numbers[np.array(hits.prim_index)[mine]], _POT if name == "pots" else _DISC
    # Far from any body the light changes slowly, so a few pixels there are enough.
    owners = owners.reshape(-1, TILE_PX)
    near = cv2.dilate(owners, np.ones((15, 15), np.uint8)) > 0
    traced = near | (np.indices(near.shape) % 4 == 1).all(axis=0)
    chosen = dr.gather(mi.Ray3f, rays, mi.UInt32(np.flatnonzero(traced).astype(np.uint32)))
    light = np.zeros((*near.shape, 3), np.float32)
    light[traced] = _radiance(scene, chosen, int(rng.integers(2**31)))
    light = _denoised(light, owners, near, traced)
    gloss = light[..., 0] * (owners > 0)
    lit = (light[..., 1:] - gloss[..., None]) / albedo.reshape(light.shape)[..., 1:]

    square = (_TILES_PER_SCENE, TILE_PX, TILE_PX)
    lit = lit.reshape(*square, 2).transpose(0, 3, 1, 2).astype(np.float16, order="C")
    return list(map(Tile, heaps, leans, owners.reshape(square), gloss.reshape(square).astype(np.float16), lit))


def _denoised(light: Layer, owners: NDArray[np.uint8], near: NDArray[np.bool], traced: NDArray[np.bool]) -> Layer:
    """Averages each pixel with its neighbours on the same body."""

    def mean_of(mask: NDArray[np.bool], sigma_px: float) -> Layer:
        sums = cv2.GaussianBlur(np.dstack([light * mask[..., None], mask.astype(np.float32)]), (0, 0), sigma_px)
        return np.asarray(sums[..., :3] / (sums[..., 3:] + 1e-9))

    smooth = mean_of(traced & ~near, 7)
    for number in np.unique(owners):
        mine = near & (owners == number)
        smooth[mine] = mean_of(mine, 0.8 if number else 1.2)[mine]
    return smooth


def _radiance(scene: mi.Scene, rays: mi.Ray3f, seed: int) -> Vector:
    count = dr.width(rays) * _SAMPLES
    sampler = mi.load_dict({"type": "multijitter", "sample_count": _SAMPLES})
    sampler.set_samples_per_wavefront(_SAMPLES)
    sampler.seed(seed, count)
    repeated = dr.gather(mi.Ray3f, rays, dr.arange(mi.UInt32, count) // _SAMPLES)
    tracer = mi.load_dict({"type": "path", "max_depth": 4})
    light = dr.minimum(tracer.sample(scene, sampler, mi.RayDifferential3f(repeated))[0], 12)
    return np.asarray(np.array(light).reshape(3, -1, _SAMPLES).mean(axis=2).T)


def _sky(rng: Generator) -> tuple[Vector, Vector]:
    """A ceiling with panels or tubes on it, and where each is, in ceiling heights from overhead."""
    down, around = np.meshgrid(np.linspace(0, np.pi, 96), np.linspace(0, 2 * np.pi, 192), indexing="ij")
    ceiling = direction(around) * np.tan(np.minimum(down, 1.55))[..., None]
    reaching = np.sin(down) * np.cos(down).clip(0) * 2 * np.pi / down.size
    ambient, count = rng.uniform(0.2, 0.7), rng.integers(1, 5)
    lamps = direction(rng.uniform(0, 7, count)) * rng.uniform(0.08, 1.7, (count, 1))
    sky = np.full(down.shape, ambient)
    for lamp in lamps:
        half = (0.45, 0.07) if rng.random() < 0.4 else rng.uniform(0.1, 0.35)
        panel = (np.abs(ceiling - lamp) < half).all(axis=-1)
        sky += panel * (1 - ambient) / count / ((panel * reaching).sum() + 1e-6)
    # Mitsuba's map starts at +y and runs clockwise.
    return np.repeat(sky[..., None], 3, axis=2).astype(np.float32), lamps[:, ::-1]


def _lean(rng: Generator, lamps: Vector, is_from_the_side: bool) -> Vector:
    if rng.random() < 0.22:
        # A lamp is mirrored in the winks.
        return np.asarray(lamps[rng.integers(len(lamps))] + rng.normal(0, 0.2, 2)).clip(-1.2, 1.2)
    heading = direction(rng.uniform(0, 7))
    degrees = rng.uniform(3, 56) if is_from_the_side else rng.uniform(0, rng.choice([25, 60]))
    return heading * float(np.tan(np.radians(degrees)))


def _disc_profile(body: Body, dome: float, bevel: float) -> Vector:
    """Radii and heights, from the middle of the underside round to the middle of the face."""
    bevel = min(bevel, body.thickness / 2)
    flat = body.radius - bevel
    lower = direction(np.linspace(-np.pi / 2, -0.1, 3)) * bevel + (flat, bevel)
    upper = direction(np.linspace(0, np.pi / 2, 4)) * bevel + (flat, body.thickness - bevel)
    face = [(flat * share, body.thickness + dome * (1 - share**2)) for share in (0.96, 0.7, 0.35, 0.001)]
    return np.concatenate([[(0.001, 0)], lower, upper, face])


def _pot_profile(body: Body) -> Vector:
    up = np.linspace(0, 1, 10)
    outside = np.column_stack([19 + (body.radius - 19) * up**2 - 4.5 * up * (1 - up), body.thickness * up])
    lip = [(body.radius - inward, body.thickness + 0.5) for inward in (0.4, 1.1)]
    floor = [(radius, POT_FLOOR_MM) for radius in (17, 16.5, 0.001)]
    return np.concatenate([[(0.001, 0)], outside, lip, outside[:0:-1] - (1.5, 0), floor])


def _turned(profile: Vector, body: Body, origin: Vector) -> Vector:
    """Rings of vertices, with shape (rings, segments, 3)."""
    ring = direction(np.linspace(0, 2 * np.pi, _SEGMENTS, endpoint=False))
    local = np.dstack([profile[:, :1, None] * ring, np.repeat(profile[:, 1:], _SEGMENTS, axis=1)])
    up = np.append(-body.underside[1:], 1)
    across = np.cross((0, 1, 0), up)
    axes = np.array([across, np.cross(up, across), up])
    turned: Vector = local @ (axes / np.linalg.norm(axes, axis=1, keepdims=True))
    return turned + np.append(origin + body.centre, body.underside[0])


def _mesh(parts: list[tuple[int, Vector]], albedo: Vector, roughness: float) -> tuple[mi.Mesh, Vector]:
    """One mesh of numbered parts, and each triangle's number."""
    triangles, numbers, first = [], [], 0
    for number, rings in parts:
        here = first + np.arange(rings.size // 3).reshape(-1, _SEGMENTS)
        beside = np.roll(here, -1, axis=1)
        corners = [here[:-1], beside[:-1], beside[1:], here[:-1], beside[1:], here[1:]]
        triangles.append(np.stack(corners, axis=-1).reshape(-1, 3))
        numbers += [number] * len(triangles[-1])
        first += here.size
    plastic = {"type": "roughplastic", "distribution": "ggx", "alpha": float(roughness)}
    plastic["diffuse_reflectance"] = {"type": "rgb", "value": albedo.tolist()}
    properties = mi.Properties()
    properties["bsdf"] = mi.load_dict({"type": "twosided", "plastic": plastic})
    mesh = mi.Mesh("parts", first, len(numbers), has_vertex_normals=True, props=properties)
    values = mi.traverse(mesh)
    values["vertex_positions"] = mi.Float(np.concatenate([rings.ravel() for _, rings in parts]).astype("f"))
    values["faces"] = mi.UInt32(np.concatenate(triangles).ravel().astype(np.uint32))
    values.update()
    return mesh, np.array(numbers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("seed", type=int)
    parser.add_argument("scenes", type=int)
    asked = parser.parse_args()
    asked.folder.mkdir(parents=True, exist_ok=True)
    for number in range(asked.scenes):
        if not (path := asked.folder / f"{asked.seed}-{number:04}.pickle").exists():
            path.write_bytes(pickle.dumps(traced_tiles(np.random.default_rng([asked.seed, number]))))


if __name__ == "__main__":
    main()
