"""The characters that the bundled reader knows, and what kinds of character there are."""

import unicodedata
from functools import cache

_ASCII = "".join(map(chr, range(0x20, 0x7F)))
_LETTERS = (
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿŸ"
    "ĀāĂăĄąĆćĊċČčĎďĐđĒēĖėĘęĚěĞğĠġĢģĦħĪīĮįİıĶķĹĺĻļĽľŁłŃńŅņŇňŐőŒœŔŕŘřŚśŞşŠšŤťŪūŮůŰűŲųŴŵŶŷŹźŻżŽžȘșȚț"
)
_SIGNS = "€£¥₹¢°§©®¿¡«»„"

#: The space, printable ASCII, the letters of Europe's Latin-script languages and common signs, in NFC.
ALPHABET: str = _ASCII + _LETTERS + _SIGNS

#: Typographic forms that are drawn in training and read as their ASCII character.
VARIANTS: dict[str, str] = {"'": "\u2018\u2019", '"': "\u201c\u201d", "-": "\u2013\u2014\u2212"}


@cache
def script_of(char: str) -> str:
    """The first word of the character's Unicode name: for a letter, "LATIN", "GREEK", "CJK" and so on."""
    return unicodedata.name(char, "?").split()[0]


@cache
def stands_alone(char: str) -> bool:
    """Whether the character is rightly drawn as one glyph to the right of the one before.

    Right-to-left letters, combining marks (Indic and Thai vowels among them) and invisible characters are not.
    """
    return unicodedata.category(char)[0] not in "MC" and unicodedata.bidirectional(char) not in ("R", "AL")
