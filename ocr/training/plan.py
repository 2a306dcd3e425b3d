"""Everything that decides a training run. A checkpoint stores it, so that a run resumes as it began."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    part: str  # "detector" or "reader"
    minutes: float = 5.0  # the length of the whole run, its resumed parts included
    from_scratch: bool = False  # the whole recipe, as against fine-tuning
    warm_start: bool = False  # the whole recipe starts from the weights of `model`, and not from random ones
    model: str | None = None  # the folder of the model to start from; by default, the bundled one
    materials: str | None = None  # the folder of fonts, words and backgrounds; by default, the bundled one
    data: tuple[str, ...] = ()  # labelled datasets, beside those in the materials' own `datasets` folder
    backgrounds: tuple[str, ...] = ()  # more folders of photos without text
    fonts: tuple[str, ...] = ()  # fonts to teach
    add_chars: str = ""
    jobs: int = 1
    device: str = "cpu"
    seed: int = 0
    rate_scale: float = 1.0

    @property
    def random_start(self) -> bool:
        return self.from_scratch and not self.warm_start

    @property
    def rate(self) -> float:
        """Times the usual learning rates. A trained model takes small steps, so as to keep what it knows."""
        return self.rate_scale * (1.0 if self.from_scratch else 0.4 if self.add_chars else 0.05)
