"""The text on signs and receipts that is not words: numbers, prices, dates, codes and addresses."""

import string
from collections.abc import Callable
from random import Random

# An entry that is repeated is that much more common.
CURRENCIES = ("$", "$", "$", "€", "€", "£", "£", "¥", "₹", "RM", "RM ", "S$", "Rs.", "kr ", "CHF ")
UNITS = (*"%%gLlmVW°¢€xX", "kg", "ml", "mL", "km", "cm", "mm", "°C", "th")
SIGNS = (*"&&&----//::::+=@#*|$%x§©®€£~", "--", "->", "**")
DOMAINS = ("com", "com", "com", "org", "net", "co.uk", "de", "fr", "io", "edu", "gov", "info", "pl", "es")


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
    minus = "-" if rng.random() < 0.08 else ""
    return f"{minus}{int(10 ** rng.uniform(-0.4, 3.1))}{rng.choice('.....,')}{cents}"


def price(rng: Random) -> str:
    return rng.choice(CURRENCIES) + (amount(rng).lstrip("-") if rng.random() < 0.7 else str(rng.randint(1, 2000)))


def date(rng: Random) -> str:
    year = str(rng.randint(1980, 2039))[rng.choice((0, 0, 2)) :]
    parts = [f"{rng.randint(1, 31):02}", f"{rng.randint(1, 12):02}", year]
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


def initials(rng: Random) -> str:
    pool = string.ascii_uppercase if rng.random() < 0.8 else string.ascii_lowercase
    letters = rng.choices(pool, k=rng.randint(1, 4))
    return ".".join(letters) + "." if rng.random() < 0.15 else "".join(letters)


def sign(rng: Random) -> str:
    return rng.choice(SIGNS)


def address(rng: Random, any_word: Callable[[Random], str]) -> str:
    """An e-mail address, a host or a URL."""

    def word() -> str:
        return any_word(rng)[: rng.randint(2, 8)]

    host, roll = f"{word()}.{rng.choice(DOMAINS)}", rng.random()
    if roll < 0.3:
        return f"{word()}{rng.choice(('', '', '.', '_', '+', '-'))}{word()}@{host}"
    if roll < 0.65:
        return rng.choice(("www.", "www.", "http://", "https://", "")) + host
    query = f"?{word()[:3]}={rng.randrange(100)}&{word()[:2]}={word()[:3]}" if roll < 0.8 else ""
    return f"{host}/{word()}{rng.choice('_-/.')}{word()}{query}"
