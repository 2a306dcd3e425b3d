"""The decoder and its guides, on scores written by hand."""

import math

import numpy as np
import pytest

from ocr import InputError
from ocr.decoding import Decoder
from ocr.model import ReaderModel
from ocr.ngram import BOUNDARY, NGram
from ocr.prior import OneScript
from ocr.segmentation import Segmentation
from ocr.steering import steered
from ocr.storage import BUNDLED
from synth.alphabet import ALPHABET


def scores(places, alphabet=ALPHABET):
    """Each place is a sure character, or a dict of probabilities."""
    p = np.full((len(places), len(alphabet)), 1e-7)
    for row, place in zip(p, places, strict=True):
        for char, value in (place if isinstance(place, dict) else {place: 0.999}).items():
            row[alphabet.index(char)] = value
    return np.log(p)


def read(decoder, places, alphabet=ALPHABET, **options):
    lattice = Segmentation.of(10.0 * np.arange(len(places) + 1))
    return "".join(choice.char for choice in decoder.decode(lattice, scores(places, alphabet), alphabet, **options))


def steer(allow=None, pattern=None, words=None):
    return steered(Decoder(), ALPHABET, allow, pattern, words)


@pytest.fixture(scope="module")
def with_prior():
    return Decoder(ReaderModel.load(BUNDLED).guides())


def test_margins_vanish_and_spaces_collapse():
    assert read(Decoder(), "  a  b ") == "a b"


@pytest.mark.parametrize(("odds", "text"), [(-3, "m"), (2, "rn")])
def test_the_cut_decides_between_one_letter_and_two(odds, text):
    lattice = Segmentation.of(np.array([0.0, 10, 20]), np.array([0, odds, 0]), skips=1)
    choices = Decoder().decode(lattice, scores([{"r": 0.8}, {"m": 0.7}, {"n": 0.8}]), ALPHABET)
    assert "".join(choice.char for choice in choices) == text
    assert (choices[0].left, choices[-1].right) == (0, 20)
    assert 1 < choices[0].lead < 4


def test_a_strip_with_no_span_reads_as_nothing():
    assert read(Decoder(), "") == ""


def test_a_forced_reading_is_not_empty():
    places = [" ", {" ": 0.99, "7": 0.0001}, " "]
    assert read(Decoder(), places) == ""
    assert read(Decoder(), places, force=True) == "7"


def test_the_prior_settles_doubt(with_prior):
    places = ["h", {"c": 0.55, "o": 0.45}, *"use"]
    assert (read(Decoder(), places), read(with_prior, places)) == ("hcuse", "house")


@pytest.mark.parametrize(("others", "text"), [(0.999, "W0RLD"), (0.7, "WORLD")])
def test_the_prior_has_less_say_where_the_rest_of_the_line_is_clear(with_prior, others, text):
    assert read(with_prior, [{"0": 0.95, "O": 0.05} if char == "0" else {char: others} for char in "W0RLD"]) == text


@pytest.mark.parametrize(("start", "end"), [("AB12-", "M0DEL"), ("OLD-", "MODEL"), ("24-", "MODEL")])
def test_spelling_does_not_count_in_a_code(with_prior, start, end):
    places = [{"0": 0.95, "O": 0.05} if char == "?" else {char: 0.9} for char in start + "M?DEL"]
    assert read(with_prior, places) == start + end


@pytest.mark.parametrize(("text", "read_as"), [("X7K9-41?5", "0"), ("X7K9-QZ?J", "O")])
def test_a_doubtful_twin_in_a_code_follows_its_neighbours(with_prior, text, read_as):
    twin = {"0": 0.55, "O": 0.55} | {read_as: 0.45}
    assert read(with_prior, [twin if char == "?" else char for char in text]) == text.replace("?", read_as)


@pytest.mark.parametrize("text", ["teh", "recieve", "X7K9-00B8", "W0RLD", "a_b/x?id=42&x=y", "gęślą"])
def test_the_prior_leaves_clear_print_alone(with_prior, text):
    rivals = {"0": "O", "8": "B", "e": "a", "h": "n", "ę": "e"}
    assert read(with_prior, [{char: 0.998, rivals.get(char, "o"): 0.002} for char in text]) == text


def test_allowed_characters_steer_the_search():
    assert read(steer(allow="0123456789"), [{"l": 0.9, "1": 0.001}, {"O": 0.99, "0": 0.0001}]) == "10"


def test_a_pattern_steers_the_search():
    places = [" ", {"8": 0.9, "B": 0.01}, "-", {"S": 0.9, "5": 0.001}, "2", " "]
    assert read(steer(pattern=r"[A-Z]-\d\d"), places) == "B-52"
    assert read(steer(pattern=r"\d{9}"), places, force=True) == ""


def test_listed_words_win_and_clear_words_stay():
    places = ["Q", {"u": 0.99, "v": 0.001}, *"ark, ok"]
    assert read(steer(words=["qvark"]), places) == "Qvark, ok"


@pytest.mark.parametrize("options", [{"allow": "写"}, {"allow": ""}, {"pattern": "("}, {"words": [" "]}])
def test_bad_steering_is_an_input_error(options):
    with pytest.raises(InputError):
        steer(**options)


def test_a_word_keeps_to_one_script():
    alphabet = " aoдоа"
    places = ["д", {"a": 0.8, "а": 0.2}]
    assert read(Decoder((OneScript(alphabet),)), places, alphabet) == "да"


def test_ngram_probabilities_sum_to_one_in_every_context():
    rng = np.random.default_rng(0)
    sequences = [rng.integers(2, 6, rng.integers(1, 7)).tolist() for _ in range(200)]
    model, context = NGram.fit(sequences, rng.uniform(0.3, 3, 200), order=4, least=2), BOUNDARY
    for symbol in rng.integers(2, 6, 30).tolist():
        assert sum(math.exp(model.step(context, s)[1]) for s in range(1, 6)) == pytest.approx(1, abs=0.01)
        context = model.step(context, symbol)[0]
