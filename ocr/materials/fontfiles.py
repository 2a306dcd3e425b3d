"""Font files rewritten: unpacked from a web format, or cut down to some characters."""

import io
import logging
from contextlib import suppress

from fontTools import subset
from fontTools.ttLib import TTFont
from PIL import ImageFont


def unpacked(font: bytes) -> tuple[bytes, str]:
    """A WOFF font as plain OpenType, and the suffix that suits it."""
    tables = TTFont(io.BytesIO(font), recalcTimestamp=False)
    tables.flavor = None
    return _saved(tables), ".otf" if "CFF " in tables else ".ttf"


def reduced(font: bytes, characters: str, index: int = 0) -> bytes:
    """The font with only these characters' outlines: no hinting, layout tables or glyph names.

    `index` chooses from a collection.
    """
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # it warns of every private table that it drops
    options = subset.Options(hinting=False, layout_features=[], notdef_outline=True, desubroutinize=True)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "BASE", "MATH", "kern", "gasp", "vhea", "vmtx"]
    options.name_IDs = [0, 1, 2, 4, 6, 13, 14, 16, 17]  # copyright, names and licence
    tables = TTFont(io.BytesIO(font), fontNumber=index, lazy=True, recalcTimestamp=False, recalcBBoxes=False)
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=characters)
    subsetter.subset(tables)
    return _saved(tables)


def compressed(font: bytes, characters: str) -> tuple[bytes, str]:
    """The font as WOFF2, and its suffix. FreeType misreads about one in seventy of those, which become WOFF."""
    tables = TTFont(io.BytesIO(font), recalcTimestamp=False, recalcBBoxes=False)
    tables.flavor = "woff2"
    smallest = _saved(tables)
    with suppress(OSError):
        if _boxes(smallest, characters) == _boxes(font, characters):
            return smallest, ".woff2"
    tables.flavor = "woff"
    return _saved(tables), ".woff"


def _boxes(font: bytes, characters: str) -> list[tuple[float, float, float, float]]:
    opened = ImageFont.FreeTypeFont(io.BytesIO(font), 48, layout_engine=ImageFont.Layout.BASIC)
    return [opened.getbbox(char) for char in characters]


def without(font: bytes, characters: str) -> bytes:
    """The font with these characters unmapped."""
    tables = TTFont(io.BytesIO(font), recalcTimestamp=False)
    for table in tables["cmap"].tables:
        table.cmap = {code: name for code, name in table.cmap.items() if chr(code) not in characters}
    return _saved(tables)


def _saved(tables: TTFont) -> bytes:
    out = io.BytesIO()
    tables.save(out)
    return out.getvalue()
