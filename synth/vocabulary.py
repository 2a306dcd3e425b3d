"""The words that an alphabet can spell: those of the word lists, and invented ones for letters that the lists lack."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from synth.alphabet import ALPHABET, script_of

INVENTED_WORDS = 2000
FEWEST_LETTERS = 5  # of a script; fewer, such as the µ and Ω of units, are signs
_VOWELS = "aeiouyæøœı" + "αεηιουω" + "аеиоуыэюяіє"

Lists = dict[str, list[str]]


@dataclass(frozen=True)
class Vocabulary:
    usual: Lists
    """By language: lower-case words, most frequent first."""
    added: Lists
    """The same for letters beyond the bundled alphabet. Each list keeps to one script."""
    signs: list[str]
    """The other characters beyond the bundled alphabet."""

    @classmethod
    def of(cls, words: Mapping[str, Sequence[str]], alphabet: str) -> "Vocabulary":
        known, rng, bundled = set(alphabet), Random(0), set(ALPHABET)
        usual: Lists = {}
        added: Lists = {}
        for language, listed in sorted(words.items()):
            usable = [word for word in listed if known.issuperset(word) or known.issuperset(word.upper())]
            if len(usable) > 0.1 * len(listed):  # what is left of a list by a few letters would soon repeat
                beyond = 0 if known <= bundled else sum(not bundled.issuperset(word) for word in usable)
                (added if beyond > 0.1 * len(usable) else usual)[language] = usable
        scripts = _scripts(alphabet)
        spelt = set("".join(word for listed in added.values() for word in listed))
        for script, letters in scripts.items():
            lacking = [letter for letter in letters if letter not in bundled and letter not in spelt]
            if script == "LATIN" and not usual and not added:
                usual[script] = _invented(letters, rng)
            elif script == "LATIN" and lacking:
                added[script] = _respelt(usual.get("en") or _invented(letters, rng), lacking, rng)
            elif lacking:
                added[script] = _invented(letters, rng)
        signs = [char for char in sorted(known - bundled) if not (char.isalpha() and script_of(char) in scripts)]
        return cls(usual, added, signs)


def _scripts(alphabet: str) -> Lists:
    """The alphabet's letters in lower case, by script."""
    found: Lists = {}
    for letter in sorted({char.lower()[0] for char in alphabet if char.isalpha()}):
        found.setdefault(script_of(letter), []).append(letter)
    return {script: letters for script, letters in found.items() if len(letters) >= FEWEST_LETTERS}


def _base(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]


def _is_vowel(letter: str) -> bool:
    return _base(letter) in _VOWELS and letter not in "йў"


def _invented(letters: Sequence[str], rng: Random) -> list[str]:
    """Words that hold every letter between them: of syllables, where the script's vowels are known."""
    medial = [letter for letter in letters if letter != "ς"]
    # Most letters of a real word have no accent.
    pool = medial + 3 * [letter for letter in medial if _base(letter) == letter]
    vowels = [letter for letter in pool if _is_vowel(letter)] or pool
    consonants = [letter for letter in pool if not _is_vowel(letter)] or pool
    longest = 1 if unicodedata.east_asian_width(medial[0]) == "W" else 4  # a wide character is a syllable itself
    words = []
    for first in [*medial, *[""] * INVENTED_WORDS]:
        shape = "".join(rng.choices(("cv", "cvc", "v", "ccv"), (6, 2, 1, 1), k=rng.randint(1, longest)))
        word = first + "".join(rng.choice(vowels if kind == "v" else consonants) for kind in shape)
        words.append(word[:-1] + "ς" if word.endswith("σ") and "ς" in letters else word)
    return words


def _respelt(words: Sequence[str], letters: Sequence[str], rng: Random) -> list[str]:
    """Real words with one of the new Latin `letters` in each, if possible in place of its unaccented form."""
    respelt = []
    for i in range(max(INVENTED_WORDS, len(letters))):
        word, letter = rng.choice(words), letters[i % len(letters)]
        place = word.index(_base(letter)) if _base(letter) in word else rng.randrange(len(word))
        respelt.append(word[:place] + letter + word[place + 1 :])
    return respelt
