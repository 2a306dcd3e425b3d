import re
from random import Random

from ocr.materials import folder
from ocr.training.twins import drill
from synth.alphabet import ALPHABET
from synth.text import Writer


def samples(alphabet, count):
    writer, rng = Writer(folder.load_materials(folder.BUNDLED, [], alphabet)), Random(0)
    return [sample for _ in range(count) if (sample := drill(writer, rng))]


def test_neighbours_do_not_tell_a_zero_from_an_o():
    drawn = samples(ALPHABET, 400)
    text = " ".join(sample.text for sample in drawn)
    for neighbour in ("[A-NP-Z]", "[1-9]"):
        twins = re.findall(f"(?<={neighbour})[0O]", text)
        assert 0.35 < twins.count("0") / len(twins) < 0.65
    for sample in drawn:
        (line,) = sample.lines
        assert len(line.boxes) == len(sample.text)
        assert ((line.boxes >= 0) & (line.boxes <= sample.image.shape[1::-1])).all()


def test_the_drill_keeps_to_the_alphabet():
    alphabet = " 0123456789"
    assert set("".join(sample.text for sample in samples(alphabet, 60))) == set(alphabet)
