import cv2
import numpy as np
import pytest

from core_ml import nn
from ocr import geometry, heatmap
from ocr.detection import WindowDetector, distinct, merged
from ocr.networks import Cascade, detector_input
from ocr.pyramid import Pyramid
from ocr.regions import Region
from ocr.training.detector_data import targets
from synth.warps import Arc, Homography


def band(x, y, length, height, degrees=0):
    view = Homography.shift(x, y) @ Homography.turn(degrees) @ Homography.shift(-length / 2, -height / 2)
    return view.move(geometry.box_band(length, height))


def detect(bands, size=(640, 480)):
    """Detection with a perfect network."""

    class Perfect(WindowDetector):
        def heatmaps(self, image):
            for scale in (self.settings.step**level for level in range(4)):
                yield targets([b / scale for b in bands], [], (int(size[0] / scale), int(size[1] / scale)))[0]

    return Perfect(None).detect(Pyramid(np.zeros((*size[::-1], 3), np.uint8)))


@pytest.fixture(scope="module")
def network():
    network = Cascade.new().windows.initialise(np.random.default_rng(0))
    network.forward(detector_input(np.random.default_rng(1).integers(256, size=(2, 32, 32, 3))), train=True)
    return nn.fold(network)


def test_one_pass_equals_scoring_a_window_alone(network):
    image = detector_input(np.random.default_rng(2).integers(256, size=(1, 288, 320, 3)))
    whole, window = network.forward(image), network.forward(image[:, 32:256, 64:288])
    np.testing.assert_allclose(window[0, 56, 56], whole[0, 16 + 56, 32 + 56], rtol=1e-3, atol=1e-2)


class Darkness(nn.Layer):
    """A gate that passes the cells that hold a dark pixel."""

    def forward(self, x, train=False):
        return -10 * x.reshape(x.shape[1] // 16, 16, -1, 48).min(axis=(1, 3))[None, ..., None]


class Counting(nn.Layer):
    """Takes every window for text, and counts the pixels that it sees."""

    pixels = 0

    def forward(self, x, train=False):
        self.pixels += x.shape[1] * x.shape[2]
        return np.zeros((1, x.shape[1] // 2, x.shape[2] // 2, 5), np.float32)


def test_pieces_give_the_heat_map_of_the_whole(monkeypatch):
    network = Cascade(Darkness(), nn.Sequential(nn.Conv(3, 5, (6, 6), (2, 2))).initialise(np.random.default_rng(0)))
    image = np.random.default_rng(3).integers(256, size=(411, 530, 3), dtype=np.uint8)
    whole = heatmap.heatmap(network, image, 0)
    monkeypatch.setattr(heatmap, "PIECE", 160)
    np.testing.assert_allclose(heatmap.heatmap(network, image, 0.5)[:-2, :-2], whole[:-2, :-2], atol=1e-4)


def test_flat_areas_never_reach_a_network():
    windows = Counting()
    image = cv2.putText(np.full((2000, 3000, 3), 200, np.uint8), "faint", (1700, 700), 0, 1, (185, 185, 185), 2)
    maps = heatmap.heatmap(Cascade(Darkness(), windows), image, 0)
    assert 0 < windows.pixels < 0.02 * 2000 * 3000
    assert maps[690 // 2, 1730 // 2, 0] > 0


def test_windows_are_scored_only_near_what_the_gate_passes():
    windows, image = Counting(), np.random.default_rng(4).integers(140, 256, size=(900, 1300, 3), dtype=np.uint8)
    image[100:120, 50:400] = image[880:, 1200:] = 0
    maps = heatmap.heatmap(Cascade(Darkness(), windows), image, 0.5)
    assert windows.pixels < 0.1 * 900 * 1300
    assert maps[image[::2, ::2, 0] == 0][:, 0].all()


def test_near_boxes_share_a_pass_and_far_ones_do_not():
    boxes = np.array([[0, 0, 20, 3], [0, 4, 18, 3], [60, 50, 5, 3]])
    assert heatmap.cover(boxes) == [[0, 0, 20, 7], [60, 50, 5, 3]]


@pytest.mark.parametrize("degrees", [0, 20, 90, 180, -135])
@pytest.mark.parametrize(("length", "height"), [(120, 12), (200, 30), (30, 30), (330, 90)])
def test_a_core_expands_to_its_line_once(degrees, length, height):
    true = band(320, 240, length, height, degrees)
    (region,) = detect([true])
    assert np.abs(region.band - true).max() < 0.1 * height + 1.5


def test_close_lines_stay_apart():
    assert len(detect([band(300, 100 + 15 * i, 400, 14) for i in range(10)])) == 10


def test_a_curved_line_is_followed():
    straight = geometry.rungs(geometry.box_band(260, 24), np.linspace(0, 1, 9))
    true = Arc(220, (130, 12), (320, 200)).move(straight)
    (region,) = detect([true])
    middle = geometry.rungs(region.band, np.array([0, 0.5, 1])).mean(axis=0)
    assert np.abs(middle - true[:, ::4].mean(axis=0)).max() < 5


def test_parts_of_a_line_merge_but_distant_words_do_not():
    regions = [Region(band(x, 50, 80, 20)) for x in (100, 188, 400)]
    assert sorted(round(geometry.band_size(r.band)[0]) for r in merged(regions, 0.6)) == [80, 168]


def test_a_fragment_gives_way_to_the_whole_line_from_another_level():
    whole, part = Region(band(200, 50, 300, 30), 0.9, level=1), Region(band(100, 50, 80, 32), 0.95)
    assert distinct([part, whole]) == [whole]
