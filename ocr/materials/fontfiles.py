"""Font files rewritten: unpacked from a web format, or cut down to some characters."""

import io
import logging

from fontTools import subset
from fontTools.ttLib import TTFont


def unpacked(font: bytes) -> tuple[bytes, str]:
    """A WOFF font as plain OpenType, and the suffix that suits it."""
    tables = TTFont(io.BytesIO(font), recalcTimestamp=False)
    tables.flavor = None
    return _saved(tables), ".otf" if "CFF " in tables else ".ttf"


def reduced(font: bytes, characters: str, index: int = 0, flavor: str | None = None) -> bytes:
    """The font with only these characters' outlines: no hinting, layout tables or glyph names.

    `index` chooses from a collection; `flavor` is "woff" or "woff2" for a compressed file.
    """
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # it warns of every private table that it drops
    options = subset.Options(hinting=False, layout_features=[], notdef_outline=True, desubroutinize=True)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "BASE", "MATH", "kern", "gasp", "vhea", "vmtx"]
    options.name_IDs = [0, 1, 2, 4, 6, 13, 14, 16, 17]  # copyright, names and licence
    tables = TTFont(io.BytesIO(font), fontNumber=index, lazy=True, recalcTimestamp=False, recalcBBoxes=False)
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=characters)
    subsetter.subset(tables)
    tables.flavor = flavor
    return _saved(tables)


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
