"""Bands: the shape of a line of text.

A band is an array (2, k, 2): k evenly spaced points along the top of the line, in reading direction, and k along its
bottom. Two points describe any quadrilateral; more describe a curve. Inside it, u runs from 0 to 1 along the text and
v from 0 to 1 down it. (0, 0) in an image is the top-left corner of its first pixel.
"""

import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from ocr.page import Polygon


def box_band(width: float, height: float) -> np.ndarray:
    return np.array([[[0, 0], [width, 0]], [[0, height], [width, height]]], float)


def band_of(polygon: Polygon | np.ndarray) -> np.ndarray:
    """The band of a polygon that runs clockwise from its text's top-left corner, half of its points along the top."""
    points = np.asarray(polygon, float)
    return np.stack([points[: len(points) // 2], points[len(points) // 2 :][::-1]])


def outline(band: np.ndarray) -> np.ndarray:
    return np.concatenate([band[0], band[1, ::-1]])


def polygon_of(points: np.ndarray) -> Polygon:
    return tuple(map(tuple, points.round(1).tolist()))


def band_size(band: np.ndarray) -> tuple[float, float]:
    """The length along the middle, and the mean height at right angles to it."""
    top, bottom = band.tolist()
    length = area = 0.0
    for (ax, ay), (bx, by), (cx, cy), (dx, dy) in zip(top, top[1:], bottom[1:], bottom, strict=False):
        length += math.hypot(bx + cx - ax - dx, by + cy - ay - dy) / 2
        area += ((cx - ax) * (dy - by) - (cy - ay) * (dx - bx)) / 2
    return length, abs(area) / max(length, 1e-6)


def direction(band: np.ndarray) -> np.ndarray:
    """The unit vector from the start of the text to its end."""
    vector = (band[:, -1] - band[:, 0]).sum(axis=0)
    return vector / max(math.hypot(*vector), 1e-9)


def rungs(band: np.ndarray, u: np.ndarray) -> np.ndarray:
    """The band's top and bottom points at each u, as (2, len(u), 2). Beyond its ends it goes straight on."""
    position = u * (band.shape[1] - 1)
    index = np.minimum(np.maximum(position, 0), band.shape[1] - 2).astype(int)
    start = band[:, index]
    return start + (band[:, index + 1] - start) * (position - index)[:, None]


def grown(band: np.ndarray, left: float, top: float, right: float, bottom: float) -> np.ndarray:
    """The band with margins, given in band heights; negative ones shrink it."""
    length, height = band_size(band)
    unit = height / max(length, 1e-6)
    upper, lower = rungs(band, np.linspace(-left * unit, 1 + right * unit, band.shape[1]))
    return np.stack([upper + top * (upper - lower), lower + bottom * (lower - upper)])


def turned(band: np.ndarray) -> np.ndarray:
    """The same place, read upside down."""
    return band[::-1, ::-1]


def along(band: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The u of each of (n, 2) points, by its nearest place on the band's middle line."""
    middle = band.mean(axis=0)
    steps, offsets = np.diff(middle, axis=0), points[:, None] - middle[:-1]
    t = (offsets * steps).sum(axis=2) / np.maximum((steps**2).sum(axis=1), 1e-9)
    nearest = ((offsets - t.clip(0, 1)[..., None] * steps) ** 2).sum(axis=2).argmin(axis=1)
    return (nearest + t[np.arange(len(points)), nearest]) / len(steps)


def straightened(band: np.ndarray, tolerance: float = 0.08) -> np.ndarray:
    """The band as a quadrilateral if its middle bends by less than `tolerance` of its height, else itself."""
    middle, (x, y) = band.mean(axis=0), direction(band)
    return band[:, [0, -1]] if np.ptp(middle @ (-y, x)) < tolerance * band_size(band)[1] else band


def shared_area(a: np.ndarray, b: np.ndarray) -> tuple[float, float, float]:
    """The areas of the convex hulls of two sets of points: of their intersection, of the first, and of the second."""
    hull_a, hull_b = cv2.convexHull(a.astype(np.float32)), cv2.convexHull(b.astype(np.float32))
    area_a, area_b = cv2.contourArea(hull_a), cv2.contourArea(hull_b)
    return cv2.intersectConvexConvex(hull_a, hull_b)[0] if area_a and area_b else 0.0, area_a, area_b


def suppress(
    shapes: Sequence[np.ndarray], merit: Sequence[float], beats: Callable[[int, int, float], bool]
) -> list[int]:
    """The indices of the shapes that survive, taken best first.

    `beats(kept, other, shared)` is asked about overlapping shapes, with the share of `other` that `kept` covers.
    """
    boxes = np.array([[*shape.min(axis=0), *shape.max(axis=0)] for shape in shapes]).reshape(-1, 4)
    kept = np.zeros(len(shapes), bool)
    for other in sorted(range(len(shapes)), key=lambda i: -merit[i]):
        touching = kept & ((boxes[:, :2] < boxes[other, 2:]) & (boxes[:, 2:] > boxes[other, :2])).all(axis=1)
        areas = ((i, *shared_area(shapes[i], shapes[other])) for i in np.flatnonzero(touching).tolist())
        kept[other] = not any(beats(i, other, shared / max(area, 1e-9)) for i, shared, _, area in areas)
    return np.flatnonzero(kept).tolist()


def chains(bands: Sequence[np.ndarray], gap: float) -> list[tuple[np.ndarray, list[int]]]:
    """Join straight bands that follow one another at most `gap` heights apart: each result, and what it is made of."""
    if not bands:
        return []
    starts, ends = (np.array([band[:, side].mean(axis=0) for band in bands]) for side in (0, -1))
    heights = np.array([band_size(band)[1] for band in bands])
    pairs = []
    for i, end in enumerate(ends):
        distances = np.hypot(*(starts - end).T) / np.maximum(heights, heights[i])
        pairs += [(distances[j], i, j) for j in np.flatnonzero(distances < gap).tolist()]
    chain_of = [(band, [i]) for i, band in enumerate(bands)]
    for _, i, j in sorted(pairs):
        (first, before), (second, after) = chain_of[i], chain_of[j]
        if before is not after and before[-1] == i and after[0] == j and (band := _joined(first, second)) is not None:
            chain = (band, before + after)
            for member in chain[1]:
                chain_of[member] = chain
    return [chain for i, chain in enumerate(chain_of) if chain[1][0] == i]


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray | None:
    """The parallelogram round two bands, unless that would be much higher than they are."""
    sizes, directions = [band_size(band) for band in (first, second)], [direction(band) for band in (first, second)]
    low, high = sorted(height for _, height in sizes)
    if high > 2 * low or directions[0] @ directions[1] < 0.8:
        return None
    heading = sizes[0][0] * directions[0] + sizes[1][0] * directions[1]
    down = (first[1] - first[0]).mean(axis=0) + (second[1] - second[0]).mean(axis=0)
    axes = np.array([heading / math.hypot(*heading), down / math.hypot(*down)])
    if np.linalg.det(axes) < 0.4:
        return None
    local = np.concatenate([first, second], axis=1) @ np.linalg.inv(axes)
    start, end = local.min(axis=(0, 1)), local.max(axis=(0, 1))
    band = (box_band(*(end - start)) + start) @ axes
    return band if band_size(band)[1] < 1.35 * high else None
