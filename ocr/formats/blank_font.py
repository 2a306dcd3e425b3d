"""The font of a PDF's hidden text: one glyph that has a size and no ink, and stands for every character."""

from struct import pack, unpack

ADVANCE, DESCENT = 500, 200  # thousandths of the font's size


def truetype() -> bytes:
    """A font file of the tables that a PDF needs. Glyph 0 is empty; glyph 1 is a diagonal without any area."""
    low, high = -DESCENT, 1000 - DESCENT
    bounds = pack(">4h", 0, low, ADVANCE, high)
    glyph = pack(">h", 1) + bounds + pack(">2H2B4h", 1, 0, 1, 1, 0, ADVANCE, low, high - low)
    tables = {
        b"glyf": glyph,
        b"head": pack(">4I2H16x", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 3, 1000) + bounds + pack(">5h", 0, 8, 2, 0, 0),
        b"hhea": pack(">I10h10xH", 1 << 16, high, low, 0, ADVANCE, 0, 0, ADVANCE, 1, 0, 0, 2),
        b"hmtx": pack(">4H", ADVANCE, 0, ADVANCE, 0),
        b"loca": pack(">3H", 0, 0, len(glyph) // 2),
        b"maxp": pack(">I6H16x", 1 << 16, 2, 2, 1, 0, 0, 1),
    }
    directory, body = pack(">I4H", 1 << 16, len(tables), 64, 2, 16 * len(tables) - 64), b""
    for tag, table in tables.items():
        padded = table + bytes(-len(table) % 4)
        checksum = sum(unpack(f">{len(padded) // 4}I", padded)) % 2**32
        directory += pack(">4s3I", tag, checksum, 12 + 16 * len(tables) + len(body), len(table))
        body += padded
    return directory + body
