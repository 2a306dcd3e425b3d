"""A model's two parts, to and from their folder. Each describes itself, so it opens whatever the defaults become."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from core_ml import nn
from ocr.confidence import Calibration
from ocr.decoding import Guide
from ocr.detection import DetectorSettings
from ocr.lexicon import Lexicon
from ocr.networks import Cascade, Reader
from ocr.ngram import NGram
from ocr.prior import OneScript, Prior, PriorSettings
from ocr.storage import Part, open_part, prefixed, save_part
from ocr.strips import StripGeometry


def layers_of(network: nn.Layer) -> dict[str, Any]:
    return {name: child.describe() for name, child in network.children().items()}


def built(layers: dict[str, Any]) -> dict[str, Any]:
    return {name: nn.build(child) for name, child in layers.items()}


def _weights(network: nn.Layer) -> dict[str, np.ndarray]:
    """Matrices are stored in half precision, which halves the file and is ample for them."""
    state = {name: array.astype(np.float16) if array.ndim > 1 else array for name, array in network.state().items()}
    return prefixed("network", state)


@dataclass(frozen=True)
class DetectorModel:
    network: Cascade
    settings: DetectorSettings = field(default_factory=DetectorSettings)
    training: dict[str, Any] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        description = {"settings": asdict(self.settings), "training": self.training, "network": layers_of(self.network)}
        save_part(folder, "detector", Part(description, _weights(self.network)))

    @classmethod
    def load(cls, folder: Path) -> "DetectorModel":
        with open_part(folder, "detector") as part:
            about = part.description
            network = Cascade(**built(about["network"])).load(part.under("network"))
            return cls(network, DetectorSettings(**about["settings"]), about["training"])


@dataclass(frozen=True)
class ReaderSettings:
    cut_threshold: float = 0.04  # the least probability of a cut that is tried
    skips: int = 2  # the most cuts that a span passes over
    cut_weight: float = 1.0
    min_confidence: float = 0.43


@dataclass(frozen=True)
class ReaderModel:
    network: Reader
    alphabet: str
    prior: Prior
    strips: StripGeometry = field(default_factory=StripGeometry)
    calibration: Calibration = field(default_factory=Calibration)
    settings: ReaderSettings = field(default_factory=ReaderSettings)
    training: dict[str, Any] = field(default_factory=dict)
    lexicon: Lexicon | None = None

    def guides(self) -> tuple[Guide, ...]:
        """What steers the decoder by default."""
        scripts = OneScript(self.alphabet)
        mixed = len(set(scripts.scripts.values()) - {""}) > 1
        return tuple(guide for guide in (self.prior, self.lexicon, scripts if mixed else None) if guide)

    def save(self, folder: Path) -> None:
        description = {
            "alphabet": self.alphabet,
            "strips": asdict(self.strips),
            "prior": asdict(self.prior.settings),
            "calibration": list(self.calibration.theta),
            "settings": asdict(self.settings),
            "training": self.training,
            "network": layers_of(self.network),
        }
        prior = prefixed("letters", self.prior.letters.arrays) | prefixed("shapes", self.prior.shapes.arrays)
        lexicon = prefixed("lexicon", vars(self.lexicon)) if self.lexicon else {}
        save_part(folder, "reader", Part(description, _weights(self.network) | prior | lexicon))

    @classmethod
    def load(cls, folder: Path) -> "ReaderModel":
        with open_part(folder, "reader") as part:
            about = part.description
            network = Reader(**built(about["network"]))
            ngrams = NGram(**part.under("letters")), NGram(**part.under("shapes"))
            if len(about["alphabet"]) + 1 != network.classes.layers[-1].settings()["outputs"]:
                raise ValueError("its alphabet does not match its classifier")
            return cls(
                network.load(part.under("network")),
                about["alphabet"],
                Prior(about["alphabet"], *ngrams, PriorSettings(**about["prior"])),
                StripGeometry(**about["strips"]),
                Calibration(about["calibration"]),
                ReaderSettings(**about["settings"]),
                about["training"],
                Lexicon(**lexicon) if (lexicon := part.under("lexicon")) else None,
            )
