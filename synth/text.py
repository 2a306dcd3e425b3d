"""Text as photos have it: words in every case, names, numbers, codes and addresses."""

from collections.abc import Callable
from functools import cached_property
from random import Random

from synth import tokens as kinds
from synth.alphabet import script_of
from synth.materials import Materials
from synth.vocabulary import Vocabulary

Case = Callable[[str], str]

# An entry that is repeated is that much more common.
ENDINGS = (*",,,,,......:::!!??;*®©", "'s", "'s", "...", "-", ")", "/")
BRACKETS = ("()", "()", "()", "()", '""', '""', "''", "[]", "«»", '„"', "¿?", "¡!", "<>", "{}", "**")
JOINTS = ("-", "-", "-", "/", "", "", "&", "'", ".")
ENGLISH_SHARE = 0.82
ADDED_SHARE = 0.45  # of lines, in the letters that were added to the bundled alphabet
ADDED_SIGN_SHARE = 0.15  # of tokens


def _title(word: str) -> str:
    return word[:1].upper() + word[1:]


class Writer:
    """Composes text from the word lists of some materials, in their alphabet."""

    def __init__(self, materials: Materials) -> None:
        self.materials = materials
        self._known = set(materials.alphabet)
        self._marks = sorted(self._known - {" "})
        self._ascii = [mark for mark in self._marks if mark.isascii()]
        self._latin = [mark for mark in self._marks if not mark.isalpha() or script_of(mark) == "LATIN"]

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.materials.words, self.materials.alphabet)

    @cached_property
    def _by_rare_letter(self) -> list[list[str]]:
        found: dict[str, list[str]] = {}
        for words in self._vocabulary.usual.values():
            for word in words:
                for letter in () if word.isascii() else set(word):
                    found.setdefault(letter, []).append(word)
        return [words for letter, words in sorted(found.items()) if len(words) >= 8 and not letter.isascii()]

    def character(self, rng: Random) -> str:
        return rng.choice(self._marks)

    def line(self, rng: Random, tokens: int = 1, prose: float = 0.7) -> str:
        """About `tokens` words, each from a word list with probability `prose`, or else a number, code or sign."""
        if self.materials.texts:
            text = rng.choice(self.materials.texts)
            return rng.choice(text.split()) if tokens == 1 else text
        language = self._language(rng)
        case: Case = rng.choices((str.upper, _title, str.lower), (55, 24, 21) if tokens == 1 else (42, 28, 45))[0]
        parts = []
        for i in range(tokens):
            own_case = _title if case is str.lower and tokens > 1 and rng.random() < (0.1 if i else 0.5) else case
            parts.append(self._token(rng, language, own_case, prose, alone=tokens == 1))
        return (" " if " " in self._known else "").join(parts)

    def _language(self, rng: Random) -> str:
        usual, added = self._vocabulary.usual, self._vocabulary.added
        if added and (not usual or rng.random() < ADDED_SHARE):
            return rng.choice(list(added))
        return "en" if "en" in usual and rng.random() < ENGLISH_SHARE else rng.choice(list(usual) or [""])

    def _token(self, rng: Random, language: str, case: Case, prose: float, alone: bool) -> str:
        """A word or the like that the alphabet can spell, if need be in its one case."""
        is_word = rng.random() < prose
        for _ in range(6):
            token = self._word(rng, language, case, alone) if is_word else self._other(rng, alone)
            token = token.replace(" ", "") if alone else token
            if (signs := self._vocabulary.signs) and rng.random() < ADDED_SIGN_SHARE:
                token = token + rng.choice(signs) if rng.random() < 0.6 else rng.choice(signs) + token
            for form in (str, str.upper, str.lower):
                if self._known.issuperset(spelt := form(token)):
                    return spelt
        return self._jumble(rng)

    def _listed(self, rng: Random, language: str = "en", commonness: float = 3.0) -> str:
        words = self._vocabulary.usual.get(language)
        return words[int(len(words) * rng.random() ** commonness)] if words else self._jumble(rng)

    def _word(self, rng: Random, language: str, case: Case, alone: bool) -> str:
        added = self._vocabulary.added.get(language)
        word = rng.choice(added) if added else self._usual_word(rng, language, case, alone)
        word = case(word.replace("i", "İ") if language == "tr" and case is str.upper else word)
        roll = rng.random()
        if roll < (0.08 if alone else 0.15):
            ending = rng.choice(ENDINGS)
            return word if added and ending == "'s" else word + ending
        return word.join(rng.choice(BRACKETS)) if roll > 0.965 else word

    def _usual_word(self, rng: Random, language: str, case: Case, alone: bool) -> str:
        roll, commonness = rng.random(), 3.0 if alone else 5.5
        word = self._listed(rng, language, commonness)
        if len(word) > 7 and rng.random() < 0.6:  # signs favour short words
            word = self._listed(rng, language, commonness)
        if language != "en" and roll < 0.5 and self._by_rare_letter:
            return rng.choice(rng.choice(self._by_rare_letter))
        if roll > 0.9:  # a name: pronounceable, but in no dictionary
            return word[: rng.randint(1, 5)] + self._listed(rng, language)[-rng.randint(1, 5) :]
        if roll > 0.87:
            return case(word) + rng.choice(JOINTS) + case(self._listed(rng, language, 5))
        return word

    def _other(self, rng: Random, alone: bool) -> str:
        shares: dict[Callable[[Random], str], int] = {
            kinds.number: 22,
            kinds.amount: 11,
            kinds.price: 8,
            kinds.date: 4,
            kinds.clock: 3,
            kinds.phone: 3,
            kinds.code: 15,
            kinds.initials: 14,
            kinds.sign: 1 if alone else 12,
            self._address: 5,
            self._jumble: 10,
        }
        text = rng.choices(list(shares), list(shares.values()))[0](rng)
        roll = rng.random()
        return f"({text})" if roll < 0.03 else text + rng.choice(",,.:") if roll < 0.09 else text

    def _address(self, rng: Random) -> str:
        return kinds.address(rng, self._listed)

    def _jumble(self, rng: Random) -> str:
        """Any characters at all, but never letters of two scripts."""
        if not (marks := self._latin):
            script = script_of(rng.choice(self._marks))
            marks = [mark for mark in self._marks if script_of(mark) == script]
        common = self._ascii or marks
        return "".join(rng.choice(common if rng.random() < 0.7 else marks) for _ in range(rng.randint(2, 7)))
