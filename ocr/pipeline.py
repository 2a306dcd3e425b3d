"""The pipeline: detection, segmentation and classification, then decoding and reading order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import batched, chain
from os import PathLike
from pathlib import Path

import numpy as np

from ocr import geometry, images, layout
from ocr.classification import Classifier, NeuralClassifier
from ocr.confidence import Calibration
from ocr.decoding import Decoder
from ocr.detection import Detector, WindowDetector
from ocr.direction import right_way_up
from ocr.fitting import Fitter
from ocr.model import DetectorModel, ReaderModel
from ocr.page import Page
from ocr.pyramid import Pyramid
from ocr.reading import Reading
from ocr.regions import Region
from ocr.segmentation import Segmenter, WindowSegmenter
from ocr.selection import select, worth_reading
from ocr.sharing import shared_map
from ocr.steering import steered
from ocr.storage import BUNDLED
from ocr.strips import Strip, StripGeometry
from ocr.views import fitted_crop, region_views, second_look, turned_crop

BATCH = 16  # strips read together


@dataclass(frozen=True)
class Pipeline:
    """Reads images. It keeps no state, so threads may share one; `dataclasses.replace` swaps a stage."""

    detector: Detector
    segmenter: Segmenter
    classifier: Classifier
    decoder: Decoder = field(default_factory=Decoder)
    strips: StripGeometry = field(default_factory=StripGeometry)
    calibration: Calibration = field(default_factory=Calibration)
    min_confidence: float = 0.0  # of words found in photos
    fitter: Fitter | None = None  # for a second look at unsure lines and crops

    @classmethod
    def load(cls, model: str | PathLike[str] | None = None) -> "Pipeline":
        """The pipeline of a model folder; by default, of the bundled model."""
        # Once glibc has freed a block this large, it reuses the networks' temporaries and stops faulting them in anew.
        np.empty(31 << 20, np.uint8)
        folder = BUNDLED if model is None else Path(model)
        detector = DetectorModel.load(folder)
        network = detector.network.folded()
        stages = cls.of(WindowDetector(network, detector.settings), ReaderModel.load(folder))
        return replace(stages, fitter=Fitter(network.windows))

    @classmethod
    def of(cls, detector: Detector, reader: ReaderModel) -> "Pipeline":
        network, settings = reader.network.folded(), reader.settings
        return cls(
            detector,
            WindowSegmenter(network, settings.cut_threshold, settings.skips),
            NeuralClassifier(network, reader.alphabet),
            Decoder(reader.guides(), cut_weight=settings.cut_weight),
            reader.strips,
            reader.calibration,
            settings.min_confidence,
        )

    def steered(
        self, allow: str | None = None, pattern: str | None = None, words: Iterable[str] | None = None
    ) -> "Pipeline":
        """A copy that reads only the characters in `allow`, only lines that match `pattern`, and prefers `words`."""
        return replace(self, decoder=steered(self.decoder, self.classifier.alphabet, allow, pattern, words))

    def read(self, source: images.Source, cropped: bool = False) -> Page:
        """Read a path, bytes, binary file, PIL image or array of one page. If `cropped`, it is one word or line."""
        return replace(self.read_pixels(images.load(source), cropped), source=images.name_of(source))

    def read_pages(self, source: images.Source, cropped: bool = False) -> Iterator[Page]:
        """Read each page of a PDF or TIFF when it is asked for. Any other source has one page."""
        for number, scan in enumerate(images.scans(source), 1):
            yield replace(self.read_pixels(scan.pixels, cropped), source=images.name_of(source), page=number)

    def read_pixels(self, pixels: np.ndarray, cropped: bool = False) -> Page:
        """Read a (height, width, 3) RGB array of bytes. If `cropped`, it is one word or line."""
        image = Pyramid(pixels)
        lines = select(self.readings(image, cropped), 0 if cropped else self.min_confidence)
        return Page(image.width, image.height, layout.arrange(lines))

    def readings(self, image: Pyramid, cropped: bool = False) -> list[Reading]:
        """The best reading of each region, with every stage's output, before any is filtered out."""
        read = partial(self.recognise, image, cropped=cropped)
        fit = partial(self.fitter.fit, image) if self.fitter else lambda *_: None
        if cropped:
            whole = Region(geometry.box_band(image.width, image.height))
            upright = second_look(read([whole]), read, partial(fitted_crop, fit))
            return second_look(upright, read, partial(turned_crop, whole))
        regions = worth_reading(self.detector.detect(image), self.min_confidence)
        return second_look(right_way_up(regions, read), read, partial(region_views, fit))

    def recognise(self, image: Pyramid, regions: Sequence[Region], cropped: bool = False) -> list[Reading]:
        """Read each region as it faces. The regions of a `cropped` image have their margins already."""
        strips = [self.strips.cut(image, r.band if cropped else self.strips.padded(r.band), r.stretch) for r in regions]
        batches = list(batched(zip(regions, strips, strict=True), BATCH))
        return [*chain(*shared_map(partial(self._read_batch, force=cropped), batches))]

    def _read_batch(self, batch: Sequence[tuple[Region, Strip]], force: bool) -> list[Reading]:
        readings, strips = [], [strip for _, strip in batch]
        lattices = self.segmenter.segment(strips)
        scores = self.classifier.classify(strips, [lattice.spans for lattice in lattices])
        for (region, strip), lattice, log_p in zip(batch, lattices, scores, strict=True):
            choices = self.decoder.decode(lattice, log_p, self.classifier.alphabet, force)
            readings.append(Reading(region, strip, lattice, log_p, choices, self.calibration))
            strip.cache.clear()
        return readings
