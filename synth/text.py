"""Text as photos have it: words in every case, names, numbers, codes and addresses."""

import string
from collections.abc import Callable
from functools import cached_property
from random import Random

from synth.materials import Materials

Case = Callable[[str], str]
CURRENCIES = ("$", "$", "$", "€", "€", "£", "£", "¥", "₹", "RM", "RM ", "S$", "Rs.", "kr ", "CHF ")
UNITS = (
    "%",
    "%",
    "kg",
    "g",
    "ml",
    "mL",
    "L",
    "l",
    "m",
    "km",
    "cm",
    "mm",
    "V",
    "W",
    "°",
    "°C",
    "¢",
    "€",
    "x",
    "X",
    "th",
)
ENDINGS = (*",,,,,......:::!!??;*®©", "'s", "'s", "...", "-", ")", "/")
BRACKETS = ("()", "()", "()", "()", '""', '""', "''", "[]", "«»", '„"', "¿?", "¡!", "<>", "{}", "**")
SIGNS = (*"&&&----//::::+=@#*|$%x§©®€£~", "--", "->", "**")
DOMAINS = ("com", "com", "com", "org", "net", "co.uk", "de", "fr", "io", "edu", "gov", "info", "pl", "es")


def _title(word: str) -> str:
    return word[:1].upper() + word[1:]


def _digits(rng: Random, count: int) -> str:
    return f"{rng.randrange(10**count):0{count}}"


def number(rng: Random) -> str:
    if rng.random() < 0.12:
        return str(rng.randint(1900, 2039))
    value = int(10 ** rng.uniform(0, rng.choice((1, 2, 3, 4, 6))) - rng.random())
    text = f"{value:,}".replace(",", rng.choice((",", ".", "", "", "")))
    return text + rng.choice(UNITS) if rng.random() < 0.25 else text


def amount(rng: Random) -> str:
    cents = rng.choice(("00", "00", "50", "99", f"{rng.randrange(10)}0", *(_digits(rng, 2),) * 4))
    sign = "-" if rng.random() < 0.08 else ""
    return f"{sign}{int(10 ** rng.uniform(-0.4, 3.1))}{rng.choice('.....,')}{cents}"


def price(rng: Random) -> str:
    return rng.choice(CURRENCIES) + (amount(rng).lstrip("-") if rng.random() < 0.7 else str(rng.randint(1, 2000)))


def date(rng: Random) -> str:
    parts = [
        f"{rng.randint(1, 31):02}",
        f"{rng.randint(1, 12):02}",
        str(rng.randint(1980, 2039))[rng.choice((0, 0, 2)) :],
    ]
    return rng.choice("///--.").join(parts[:: rng.choice((1, 1, -1))])


def clock(rng: Random) -> str:
    seconds = f":{rng.randrange(60):02}" if rng.random() < 0.4 else ""
    suffix = rng.choice(("", "", "", "", "am", "pm", " AM", " PM"))
    return f"{rng.randrange(24):0{rng.randint(1, 2)}}:{rng.randrange(60):02}{seconds}{suffix}"


def phone(rng: Random) -> str:
    start = rng.choice(("{}", "0{}", "0{}", "+{}", "(0{})")).format(_digits(rng, rng.randint(1, 3)))
    return rng.choice("--- .").join([start, *(_digits(rng, rng.randint(3, 4)) for _ in range(rng.randint(1, 2)))])


def code(rng: Random) -> str:
    upper, digits = string.ascii_uppercase, string.digits
    pools = (digits, digits, upper, upper + 2 * digits, upper + 2 * digits, string.ascii_letters + digits)
    groups = ("".join(rng.choices(rng.choice(pools), k=rng.randint(1, 5))) for _ in range(rng.randint(1, 3)))
    return rng.choice(("", "", "", "", "", "#")) + rng.choice(("", "", "-", "-", "/", ".", ":", "_")).join(groups)


class Writer:
    """Composes text from the word lists of some materials, in their alphabet."""

    def __init__(self, materials: Materials) -> None:
        self.materials = materials
        self._known = set(materials.alphabet)
        self._marks = sorted(self._known - {" "})
        self._lists = {
            language: usable
            for language, words in sorted(materials.words.items())
            if (
                usable := [
                    word for word in words if self._known.issuperset(word.upper()) or self._known.issuperset(word)
                ]
            )
        }

    @cached_property
    def _by_rare_letter(self) -> list[list[str]]:
        found: dict[str, list[str]] = {}
        for words in self._lists.values():
            for word in words:
                if not word.isascii():
                    for letter in set(word) - set(string.printable):
                        found.setdefault(letter, []).append(word)
        return [found[letter] for letter in sorted(found) if len(found[letter]) >= 8]

    def character(self, rng: Random) -> str:
        return rng.choice(self._marks)

    def line(self, rng: Random, tokens: int = 1, prose: float = 0.7) -> str:
        """About `tokens` words, each from a word list with probability `prose`, and otherwise a number, code or sign."""
        if self.materials.texts:
            text = rng.choice(self.materials.texts)
            return rng.choice(text.split()) if tokens == 1 else text
        language = "en" if "en" in self._lists and rng.random() < 0.78 else rng.choice(list(self._lists) or [""])
        case: Case = rng.choices((str.upper, _title, str.lower), (42, 28, 30 if tokens == 1 else 45))[0]
        parts = []
        for i in range(tokens):
            own_case = _title if case is str.lower and tokens > 1 and rng.random() < (0.1 if i else 0.5) else case
            part = self._word(rng, language, own_case, tokens) if rng.random() < prose else self._other(rng, tokens)
            if tokens == 1:
                part = part.replace(" ", "")
            parts.append(part if self._known.issuperset(part) else self._jumble(rng))
        return (" " if " " in self._known else "").join(parts)

    def _plain_word(self, rng: Random, language: str = "en", commonness: float = 3.0) -> str:
        words = self._lists.get(language)
        return words[int(len(words) * rng.random() ** commonness)] if words else self._jumble(rng)

    def _word(self, rng: Random, language: str, case: Case, tokens: int) -> str:
        roll, commonness = rng.random(), 3.0 if tokens == 1 else 5.5
        word = self._plain_word(rng, language, commonness)
        if len(word) > 7 and rng.random() < 0.6:  # signs favour short words
            word = self._plain_word(rng, language, commonness)
        if language != "en" and roll < 0.5 and self._by_rare_letter:
            word = rng.choice(rng.choice(self._by_rare_letter))
        elif roll > 0.9:  # a name: pronounceable, but in no dictionary
            other = self._plain_word(rng, language)
            word = word[: rng.randint(1, 5)] + other[-rng.randint(1, 5) :]
        elif roll > 0.87:
            word = (
                case(word)
                + rng.choice(("-", "-", "-", "/", "", "", "&", "'", "."))
                + case(self._plain_word(rng, language, 5))
            )
        word = case(word.replace("i", "İ") if language == "tr" and case is str.upper else word)
        roll = rng.random()
        if roll < (0.08 if tokens == 1 else 0.15):
            return word + rng.choice(ENDINGS)
        return word.join(rng.choice(BRACKETS)) if roll > 0.965 else word

    def _other(self, rng: Random, tokens: int) -> str:
        kinds = (
            number,
            amount,
            price,
            date,
            clock,
            phone,
            code,
            self._address,
            self._jumble,
            self._initials,
            self._sign,
        )
        text = rng.choices(kinds, (22, 11, 8, 4, 3, 3, 15, 5, 10, 14, 1 if tokens == 1 else 12))[0](rng)
        roll = rng.random()
        return f"({text})" if roll < 0.03 else text + rng.choice(",,.:") if roll < 0.09 else text

    def _address(self, rng: Random) -> str:
        def word() -> str:
            return self._plain_word(rng)[: rng.randint(2, 8)]

        host, roll = f"{word()}.{rng.choice(DOMAINS)}", rng.random()
        if roll < 0.3:
            return f"{word()}{rng.choice(('', '', '.', '_', '+', '-'))}{word()}@{host}"
        if roll < 0.65:
            return rng.choice(("www.", "www.", "http://", "https://", "")) + host
        query = f"?{word()[:3]}={rng.randrange(100)}&{word()[:2]}={word()[:3]}" if roll < 0.8 else ""
        return f"{host}/{word()}{rng.choice('_-/.')}{word()}{query}"

    def _jumble(self, rng: Random) -> str:
        common = [mark for mark in self._marks[:94] if mark.isascii()] or self._marks
        return "".join(rng.choice(common if rng.random() < 0.7 else self._marks) for _ in range(rng.randint(2, 7)))

    def _initials(self, rng: Random) -> str:
        letters = rng.choices(
            string.ascii_uppercase if rng.random() < 0.8 else string.ascii_lowercase, k=rng.randint(1, 4)
        )
        return ".".join(letters) + "." if rng.random() < 0.15 else "".join(letters)

    def _sign(self, rng: Random) -> str:
        return rng.choice(SIGNS)
