import re
import string
from dataclasses import replace
from random import Random

import pytest

from synth.alphabet import ALPHABET, script_of, stands_alone
from synth.text import Writer

GREEK = "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώ"
CYRILLIC = "абвгдежзийклмнопрстуфхцчшщъыьэюя"


def both_cases(letters: str) -> str:
    return "".join(dict.fromkeys(letters + letters.upper()))


def words_of(writer: Writer, count: int = 3000) -> list[str]:
    rng = Random(0)
    return [word for _ in range(count) for word in writer.line(rng, rng.choice((1, 1, 3))).split(" ")]


def test_text_has_every_kind_of_token(writer):
    words = words_of(writer)
    kinds = {
        "upper": "[A-Z]{4,}",
        "title": "[A-Z][a-z]{3,}",
        "lower": "[a-z]{4,}",
        "accented": r"\w*[éłßšő]\w*",
        "price": r"[$€£]\d+\.\d\d",
        "date": r"\d\d/\d\d/\d{4}",
        "time": r"\d\d?:\d\d",
        "phone": r"[+0]\d+-\d{3,4}(-\d{3,4})?",
        "url": r"(www\.|https?://)\S+",
        "e-mail": r"\S+@\S+\.\w+",
        "code": r"[A-Z]+-?\d+",
    }
    assert [kind for kind, pattern in kinds.items() if not any(re.fullmatch(pattern, word) for word in words)] == []
    assert all(words) and set("".join(words)) <= set(ALPHABET)


@pytest.mark.parametrize("alphabet", ["0123456789", "0123456789ABCDEF", "x", "+-", both_cases(GREEK), "日本語漢字山川"])
def test_text_keeps_to_any_alphabet_and_uses_all_of_it(materials, alphabet):
    words = words_of(Writer(replace(materials, alphabet=alphabet + " ")), 400)
    assert all(words) and set("".join(words)) == set(alphabet)
    assert len(alphabet) < 5 or len(set(words)) > 0.4 * len(words)


def test_an_alphabet_of_capitals_gets_real_words(materials):
    words = words_of(Writer(replace(materials, alphabet=string.ascii_uppercase + " ")), 300)
    assert sum(word.lower() in materials.words["en"] for word in words) > 0.4 * len(words)


def test_added_scripts_get_words_of_their_own_in_every_case(materials):
    words = words_of(Writer(replace(materials, alphabet=ALPHABET + both_cases(GREEK + CYRILLIC))))
    scripts = [{script_of(char) for char in word if char.isalpha()} for word in words]
    assert max(map(len, scripts)) == 1
    for script, letters, vowels in (("GREEK", GREEK, "αεηιουωάέήίόύώ"), ("CYRILLIC", CYRILLIC, "аеиоуыэюя")):
        own = [word for word, found in zip(words, scripts, strict=True) if found == {script}]
        assert 0.1 < len(own) / len(words) < 0.25
        assert set(both_cases(letters)) <= set("".join(own))
        assert all(sum(map(case, own)) > 0.15 * len(own) for case in (str.isupper, str.istitle, str.islower))
        assert all(set(vowels) & set(word.lower()) for word in own)
    assert not any(re.search(r"ς\w|σ$", word) for word in words)


def test_a_word_list_in_an_added_script_is_used(materials):
    listed = {**materials.words, "ru": ["вход", "выход", "магазин"]}
    words = words_of(Writer(replace(materials, words=listed, alphabet=ALPHABET + both_cases(CYRILLIC))), 500)
    assert {"ВЫХОД", "Магазин", "вход"} <= set(words)


def test_added_latin_letters_and_signs_are_common(materials):
    words = words_of(Writer(replace(materials, alphabet=ALPHABET + "ơƠ₽")), 500)
    assert all(sum(char in word for word in words) > 0.05 * len(words) for char in "ơƠ₽")


def test_characters_that_need_shaping_are_known():
    assert all(map(stands_alone, ALPHABET + GREEK + "日한"))
    assert not any(map(stands_alone, "אب\u0301\u093f\u200b\x00"))
