"""Character boxes cover their ink, and no more, after everything that is done to it."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from ocr.datasets.writing import lines_of
from synth import crops, legibility, scenes, typeset
from synth.augment import DISTORTIONS, distort
from synth.lettering import Lettering, letter
from synth.sample import Sample
from synth.segments import SEGMENT_FACES
from synth.typeset import Style, set_line
from synth.warps import Arc, Elastic, Homography, corners, enclose


def apart(text: str, style: Style, rng: Random) -> list[tuple[int, Lettering]]:
    """For each character but the spaces, its place in the text and the line's lettering with only its own ink."""
    setting = set_line(text, style, rng)
    whole, (x, y) = typeset.draw([setting], 10)
    found, places = [], [i for i, char in enumerate(text) if char != " "]
    for place, (mask, left, top, right, bottom) in zip(places, setting.stamps, strict=True):
        ink = np.zeros_like(whole)
        ink[top - y : bottom - y, left - x : right - x] = mask
        found.append((place, Lettering(ink, None, "", (setting.line((x, y)),))))
    return found


def in_perspective(lettering: Lettering, rng: Random) -> Lettering:
    width, height = lettering.size
    view = Homography.turn(rng.uniform(0, 360)) @ Homography.recede(rng.uniform(-0.3, 0.6) / width, 0, 0.1)
    view = Homography.scale(*[rng.uniform(0.3, 1.5)] * 2) @ view
    moved = view.move(corners(width, height))
    return lettering.warped(Homography.shift(*-moved.min(axis=0)) @ view, tuple(np.ptp(moved, axis=0).astype(int) + 1))


WARPS = {
    "none": lambda lettering, rng: lettering,
    "arch": lambda lettering, rng: lettering.bent(rng.uniform(0.3, 2)),
    "bowl": lambda lettering, rng: lettering.bent(-rng.uniform(0.3, 2)),
    "ripples": Lettering.rippled,
    "perspective": in_perspective,
}


@pytest.mark.parametrize("warp", WARPS)
def test_each_box_holds_its_own_ink_and_fits_it(warp, materials, writer, share_inside):
    for seed in range(25):
        rng = Random(seed)
        text = "EWE" if seed == 0 else writer.line(rng, rng.choice((1, 2)))[:10].strip()
        for place, lettering in apart(text, materials.style_for(text, rng), rng):
            warped = WARPS[warp](lettering, Random(seed))
            box = warped.lines[0].boxes[place]
            assert share_inside(warped.ink, [box]) > 0.98, (text, place)
            ink = np.argwhere(warped.ink > warped.ink.max() // 8)[:, ::-1] + 0.5
            for a, b in ((0, 3), (1, 2)):  # the ink reaches both sides
                side = box[b] - box[a]
                gaps = np.abs((ink - box[a]) @ (side[1], -side[0])) / np.linalg.norm(side)
                assert gaps.min() < 1.5 + 0.08 * np.linalg.norm(side), (text, place)


def test_seven_segment_boxes_hold_their_ink(share_inside):
    for face in SEGMENT_FACES:
        for place, lettering in apart("-17:0 2.8", Style(face), Random(0)):
            assert share_inside(lettering.ink, [lettering.lines[0].boxes[place]]) > 0.98


def test_boxes_hold_ink_that_a_finish_has_spread(materials, share_inside):
    for seed in range(300):
        rng = Random(seed)
        style = materials.style_for("Hilfe", rng)
        lettering = letter([set_line("Hilfe", style, rng)], style, rng, printed=seed % 2 == 0)
        assert share_inside(lettering.ink, lettering.lines[0].boxes) > 0.99, seed


def test_a_crop_holds_all_of_its_text_in_its_boxes_and_words(writer, share_inside, monkeypatch):
    inks = []
    monkeypatch.setattr(crops, "_neighbours", lambda *args, **kwargs: [])
    monkeypatch.setattr(legibility, "is_faint", lambda image, ink: inks.append(ink))
    curved = 0
    for seed in range(300):
        rng = Random(seed)
        if sample := crops.crop(writer.line(rng, rng.choice((1, 1, 3))), writer, rng):
            (line,), (truth,) = sample.lines, lines_of(sample)
            assert (line.boxes > -0.01).all() and (line.boxes < np.add(sample.image.shape[1::-1], 0.01)).all()
            assert share_inside(inks[-1], line.boxes) > 0.98, seed
            assert share_inside(inks[-1], [word.polygon for word in truth.words]) > 0.98, seed
            curved += line.curved
    assert curved > 10


def test_a_scene_holds_all_of_its_text_and_no_two_blocks_overlap(writer, share_inside, monkeypatch):
    drawn = []
    monkeypatch.setattr(scenes, "_photographed", lambda image, blocks, *args: drawn.append(blocks) or image)
    for seed in range(15):
        sample, covered = scenes.scene(writer, Random(seed), (400, 300)), np.zeros((300, 400), np.uint8)
        assert sample.lines
        for block in drawn[-1]:
            ink = np.zeros((300, 400), np.uint8)
            ink[block.window] = block.ink
            boxes = np.concatenate([line.boxes for line in block.lines])
            words = [word.polygon for line in lines_of(Sample(ink, tuple(block.lines))) for word in line.words]
            assert (boxes >= 0).all() and (boxes <= (400, 300)).all()
            assert min(share_inside(ink, boxes), share_inside(ink, words)) > 0.98, seed
            covered += ink > 100
        assert covered.max() == 1


@pytest.mark.parametrize("allowed", [*((name,) for name in DISTORTIONS), DISTORTIONS], ids="+".join)
@pytest.mark.parametrize("cropped", [True, False])
def test_boxes_follow_their_ink_through_each_distortion(allowed, cropped, materials, share_inside):
    """The same seed distorts alike, so a character's ink is what it changes in the distorted picture."""
    changed = False
    for seed in range(3):
        style = replace(materials.style_for("WAgon", Random(seed)), tracking=3)
        for place, lettering in apart("WAgon", style, Random(seed))[::2]:
            (line,) = lettering.lines
            page = cv2.cvtColor(lettering.ink // 2 + 64, cv2.COLOR_GRAY2RGB)
            keep = None if cropped else list(line.boxes)
            inked, blank = (distort(image, Random(seed), 34, keep, allowed) for image in (page, np.full_like(page, 64)))
            change = cv2.absdiff(inked.image, blank.image).mean(axis=2)
            ink, box = change * (change > 0.5 * change.max()), inked.move(line.boxes[place])
            assert share_inside(ink, [box]) > 0.93, (seed, place)
            assert (box > -0.01).all() and (box < np.add(ink.shape[::-1], 0.01)).all()
            assert 0.45 < cv2.contourArea(np.float32(box)) / cv2.contourArea(np.float32(line.boxes[place])) < 1.9
            assert inked.applied and set(inked.applied) <= set(allowed)
            changed |= not np.array_equal(inked.image, page)
    assert changed


@pytest.mark.parametrize(
    "warp",
    [Homography.turn(9) @ Homography.scale(1.3, 0.9), Arc(150, (40, 40), (45, 42)), Elastic(3, (70, 90), (1, 2))],
    ids=lambda warp: type(warp).__name__,
)
def test_a_warp_moves_pixels_and_points_alike(warp):
    y, x = np.mgrid[:100, :100] + 0.5
    spot = np.exp(-((x - 55.3) ** 2 + (y - 36.8) ** 2) / 8).astype(np.float32)
    moved = warp.apply(spot, (100, 100))
    centre = np.array([(moved * x).sum(), (moved * y).sum()]) / moved.sum()
    assert centre == pytest.approx(warp.move(np.array([55.3, 36.8])), abs=0.08)


@pytest.mark.parametrize("winding", [1, -1])
def test_an_enclosing_polygon_holds_edges_that_bulge(winding):
    arc, polygon = Arc(80, (50, 20)), corners(100, 40)[::winding]
    edge = arc.move(np.linspace((0, 0), (100, 0), 30))
    for moved, holds in ((arc.move(polygon), False), (enclose(arc, polygon), True)):
        depths = [cv2.pointPolygonTest(np.float32(moved), point, True) for point in edge.tolist()]
        assert (min(depths) > -0.05) == holds
