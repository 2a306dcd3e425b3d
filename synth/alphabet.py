"""The characters that the bundled reader knows."""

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
