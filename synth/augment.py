"""Distort a labelled image as a camera might have, and move its truth with it."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from synth import camera, legibility
from synth.warps import Elastic, Homography, Size, bounds, corners, enclose

_EFFECTS: dict[str, camera.Effect] = {
    "uneven-light": camera.uneven_light,
    "glare": camera.glare,
    "defocus": camera.defocus,
    "motion-blur": camera.motion_blur,
    "low-resolution": camera.low_resolution,
    "sensor-noise": camera.sensor_noise,
    "jpeg": camera.jpeg,
}
_BLURS = ("defocus", "motion-blur", "low-resolution")
# In the order in which they happen. One of a group is drawn, with the given chance.
_STAGES = (
    (0.25, ("elastic",)),
    (0.5, ("perspective",)),
    (0.5, ("rotation",)),
    (0.4, ("uneven-light", "uneven-light", "glare")),
    (0.5, _BLURS),
    (0.5, ("sensor-noise",)),
    (0.4, ("jpeg",)),
)
DISTORTIONS = tuple(dict.fromkeys(name for _, names in _STAGES for name in names))
LONGEST_SIDE = 24_000  # OpenCV warps nothing over 32,767, and a warp may enlarge
_MOST_TURN = 10.0  # degrees


@dataclass(frozen=True)
class Distorted:
    image: np.ndarray
    move: Callable[[np.ndarray], np.ndarray]
    """From (..., k, 2) polygons in the original to polygons round the same ink in `image`."""
    applied: tuple[str, ...]


def distort(
    image: np.ndarray,
    rng: Random,
    text_height: float,
    keep: Sequence[np.ndarray] | None = None,
    allowed: Collection[str] = DISTORTIONS,
) -> Distorted:
    """Apply at least one of the `allowed` distortions to an RGB image.

    `text_height` is that of the smallest text, in pixels; it limits their strength. The result grows as far as it must
    to hold the polygons in `keep`, or by default the whole image, as a crop needs.
    """
    names = _choose(rng, allowed)
    size = (image.shape[1], len(image))
    ripple = Elastic.draw(rng, text_height) if "elastic" in names else None
    margin = math.ceil(ripple.amplitude) if ripple else 0
    padded = (size[0] + 2 * margin, size[1] + 2 * margin)
    pad, view = Homography.shift(margin, margin), _view(padded, rng, names)

    def move(polygons: np.ndarray) -> np.ndarray:
        polygons = pad.move(polygons)
        if ripple:
            left, top, right, bottom = bounds(polygons)
            samples = 5 + int(12 * math.hypot(right - left, bottom - top) / min(ripple.wavelengths))
            polygons = enclose(ripple, polygons, samples)
        return view.move(polygons)

    if ripple or "rotation" in names or "perspective" in names:
        frame = corners(*size)
        held = [move(frame)] if keep is None else [pad.move(frame), *(move(p.clip(0, size)) for p in keep)]
        left, top, right, bottom = bounds(np.concatenate(held))
        left, top = math.floor(left), math.floor(top)
        view, fill = Homography.shift(-left, -top) @ view, _border_colour(image)
        if ripple:
            image = ripple.apply(pad.apply(image, padded, fill), padded, fill)
        image = view.apply(image, (math.ceil(right) - left, math.ceil(bottom) - top), fill)
    for name in names:
        if name in _BLURS and keep is None:
            image = _blurred(image, _EFFECTS[name], rng, text_height)
        elif name in _EFFECTS:
            image = _EFFECTS[name](image, rng, text_height)
    return Distorted(image, move, names)


def _blurred(crop: np.ndarray, blur: camera.Effect, rng: Random, text_height: float) -> np.ndarray:
    """Blur a crop, but less if it is soft already or its text is finer than its height suggests."""
    weaker = Random(rng.random())
    for share in (1, 0.5, 0.25):
        if not legibility.is_smeared(blurred := blur(crop, weaker, share * text_height), text_height):
            break
    return blurred


def _choose(rng: Random, allowed: Collection[str]) -> tuple[str, ...]:
    if not allowed or not set(allowed) <= set(DISTORTIONS):
        raise ValueError(f"the distortions are {', '.join(DISTORTIONS)}; got {list(allowed)}")
    stages = [(chance, own) for chance, names in _STAGES if (own := [name for name in names if name in allowed])]
    while True:
        if chosen := tuple(rng.choice(names) for chance, names in stages if rng.random() < chance):
            return chosen


def _view(size: Size, rng: Random, names: Collection[str]) -> Homography:
    """A turn and a change of viewpoint about the middle. A long crop is tilted less, or it would be mostly margin."""
    width, height = size
    tilt = min(math.atan(0.5 * min(size) / max(size)), math.radians(_MOST_TURN))
    view = Homography.shift(-width / 2, -height / 2)
    if "perspective" in names:
        depth = rng.uniform(-0.35, 0.35) / width, rng.uniform(-0.15, 0.15) / max(size)
        climb = rng.uniform(-0.5, 0.5) * tilt
        shear = rng.uniform(-0.15, 0.15) * min(1, width / height)
        view = Homography.scale(rng.uniform(0.85, 1), 1, shear) @ Homography.recede(*depth, climb) @ view
    if "rotation" in names:
        view = Homography.turn(rng.choice((-1, 1)) * rng.uniform(0.2, 1) * math.degrees(tilt)) @ view
    return Homography.shift(width / 2, height / 2) @ view


def _border_colour(image: np.ndarray) -> list[float]:
    """What fills the corners that a warp uncovers. A mirrored or smeared border would add text that has no label."""
    return np.median(np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]]), axis=0).tolist()
