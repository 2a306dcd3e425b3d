from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ocr.decoding import Decoder
from ocr.lexicon import Lexicon
from ocr.model import ReaderModel
from ocr.segmentation import Segmentation

LEXICON = Lexicon.of({"en": ["the", "grill", "central", "a"], "fr": ["école", "central"]})


def gain(text, lexicon=LEXICON):
    state, total = lexicon.start, 0
    for char in text + " ":
        state, step = lexicon.step(state, char)
        total += step
    return total


@pytest.mark.parametrize("text", ["GRILL", "Grill", "(grill)", "grill, 24", "x-grill"])
def test_a_word_is_known_in_any_case_and_between_marks(text):
    assert gain(text) == gain("grill") > 0


@pytest.mark.parametrize("text", ["", "a", "gril", "grills", "grill2", "2grill", "A2-grill", "gr ill", "ecole"])
def test_parts_of_words_and_codes_gain_nothing(text):
    assert gain(text) == 0


def test_long_words_gain_most_and_every_language_counts():
    assert gain("central") > gain("grill") > gain("ÉCOLE") > gain("the") > 0


def test_without_words_nothing_gains():
    assert gain("grill", Lexicon.of({})) == 0


@pytest.mark.parametrize(("others", "doubtful", "text"), [(0.8, 0.8, "central"), (0.999, 0.95, "bentral")])
def test_it_settles_doubt_and_leaves_clear_print(others, doubtful, text):
    alphabet = " bcentral"
    p = np.full((7, len(alphabet)), 1e-7)
    p[range(1, 7), range(3, 9)] = others
    p[0, 1:3] = doubtful, 1 - doubtful
    choices = Decoder((LEXICON,)).decode(Segmentation.of(10.0 * np.arange(8)), np.log(p), alphabet)
    assert "".join(choice.char for choice in choices) == text


def test_a_model_keeps_its_lexicon_and_needs_none(tmp_path):
    model = ReaderModel.load(Path(__file__).parent / "models/format-1")
    assert model.guides() == (model.prior,)
    replace(model, lexicon=LEXICON).save(tmp_path)
    assert gain("école", ReaderModel.load(tmp_path).guides()[1]) == gain("école")
