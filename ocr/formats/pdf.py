"""A searchable PDF: each page's image, with its words hidden in their places. Pages are written as they come."""

import io
import zlib

import numpy as np
from PIL import Image

from ocr import __version__
from ocr.formats import blank_font
from ocr.formats.writer import Picture, Writer, words_of
from ocr.frames import frame
from ocr.images import Scan
from ocr.page import Page, Word

DPI = 200  # of an image that has no size on paper
_LONGEST_PAGE = 14400  # points, which viewers keep to
_LONGEST_JPEG = 65500
_CATALOGUE, _PAGES, _FONT, _INFO = 1, 2, 3, 4  # objects that are written last, and referred to before


def picture_of(scan: Scan) -> Picture:
    """Black and white is kept exactly; anything else becomes a JPEG."""
    pixels = scan.pixels
    first = pixels[..., 0]
    grey = all(np.array_equal(first, pixels[..., channel]) for channel in (1, 2))
    if grey and ((first == 0) | (first == 255)).all():
        data, method, bits = zlib.compress(np.packbits(first, axis=1).tobytes()), "Flate", 1
    elif max(first.shape) > _LONGEST_JPEG:
        data, method, bits = zlib.compress((first if grey else pixels).tobytes()), "Flate", 8
    else:
        file = io.BytesIO()
        Image.fromarray(first if grey else pixels).save(file, "JPEG", quality=90)
        data, method, bits = file.getvalue(), "DCT", 8
    colours = "Gray" if grey else "RGB"
    return Picture(data, f"/Filter/{method}Decode/ColorSpace/Device{colours}/BitsPerComponent {bits}", scan.dpi)


class PdfWriter(Writer):
    def begin(self) -> None:
        self._offsets, self._position = [0] * _INFO, 0
        self._pages: list[int] = []
        self._codes: dict[str, int] = {}
        self._put(b"%PDF-1.5\n%\xe2\xe3\xcf\xd3\n")

    def page(self, page: Page, picture: Picture | None) -> None:
        width, height = page.width, page.height
        scale = min(72 / ((picture and picture.dpi) or DPI), _LONGEST_PAGE / max(width, height))
        content, images = [f"{scale:.9f} 0 0 {scale:.9f} 0 0 cm"], ""
        if picture is not None:
            image = self._object(f"/Subtype/Image/Width {width}/Height {height}{picture.encoding}", picture.data)
            content.append(f"q {width} 0 0 {height} 0 0 cm /Scan Do Q")
            images = f"/XObject<</Scan {image} 0 R>>"
        content += ["BT 3 Tr", *(self._word(word, height) for line in page.lines for word in words_of(line)), "ET"]
        stream = self._object("/Filter/FlateDecode", zlib.compress("\n".join(content).encode()))
        self._pages.append(
            self._object(
                f"/Type/Page/Parent {_PAGES} 0 R/MediaBox[0 0 {width * scale:.6f} {height * scale:.6f}]"
                f"/Resources<</Font<</Blank {_FONT} 0 R>>{images}>>/Contents {stream} 0 R"
            )
        )

    def finish(self) -> None:
        self._font()
        kids = " ".join(f"{page} 0 R" for page in self._pages)
        self._object(f"/Type/Pages/Count {len(self._pages)}/Kids[{kids}]", number=_PAGES)
        self._object(f"/Type/Catalog/Pages {_PAGES} 0 R", number=_CATALOGUE)
        self._object(f"/Producer(photo-ocr {__version__})", number=_INFO)
        size, table = len(self._offsets) + 1, "".join(f"{offset:010} 00000 n \n" for offset in self._offsets)
        trailer = f"trailer\n<</Size {size}/Root {_CATALOGUE} 0 R/Info {_INFO} 0 R>>\nstartxref\n{self._position}\n"
        self._put(f"xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}%%EOF\n".encode())

    def _word(self, word: Word, page_height: int) -> str:
        """Its characters as numbers, so that no text is ever PDF syntax, stretched over its place."""
        x, y, length, height, angle = frame(word.polygon)
        along = 1j ** round(angle / 90)  # the nearest axis, since extractors break tilted words into pieces
        start = complex(x, page_height - y) - along * complex(length / 2, height * (0.5 - blank_font.DESCENT / 1000))
        matrix = " ".join(f"{z.real:.4f} {z.imag:.4f}" for z in (along, along * 1j, start))
        stretch = 100 * length / (max(len(word.text), 1) * height * blank_font.ADVANCE / 1000)
        codes = "".join(f"{self._codes.setdefault(char, len(self._codes) + 1):04x}" for char in f"{word.text} ")
        return f"/Blank {height:.2f} Tf {stretch:.2f} Tz {matrix} Tm <{codes}> Tj"

    def _font(self) -> None:
        program, low, high = blank_font.truetype(), -blank_font.DESCENT, 1000 - blank_font.DESCENT
        file = self._object(f"/Length1 {len(program)}", program)
        descriptor = self._object(
            f"/Type/FontDescriptor/FontName/Blank/Flags 5/FontBBox[0 {low} {blank_font.ADVANCE} {high}]/ItalicAngle 0"
            f"/Ascent {high}/Descent {low}/CapHeight {high}/StemV 80/FontFile2 {file} 0 R"
        )
        glyphs = self._object("", b"\0\1" * (len(self._codes) + 1))
        font = self._object(
            "/Type/Font/Subtype/CIDFontType2/BaseFont/Blank/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)"
            f"/Supplement 0>>/DW {blank_font.ADVANCE}/FontDescriptor {descriptor} 0 R/CIDToGIDMap {glyphs} 0 R"
        )
        meanings = self._object("", _unicode_map(self._codes))
        self._object(
            "/Type/Font/Subtype/Type0/BaseFont/Blank/Encoding/Identity-H"
            f"/DescendantFonts[{font} 0 R]/ToUnicode {meanings} 0 R",
            number=_FONT,
        )

    def _object(self, entries: str, stream: bytes | None = None, number: int | None = None) -> int:
        if number is None:
            self._offsets.append(0)
            number = len(self._offsets)
        self._offsets[number - 1] = self._position
        if stream is None:
            self._put(f"{number} 0 obj\n<<{entries}>>\nendobj\n".encode())
        else:
            head = f"{number} 0 obj\n<<{entries}/Length {len(stream)}>>\nstream\n".encode()
            self._put(head, stream, b"\nendstream\nendobj\n")
        return number

    def _put(self, *parts: bytes) -> None:
        self.file.writelines(parts)
        self._position += sum(map(len, parts))


def _unicode_map(codes: dict[str, int]) -> bytes:
    pairs = [f"<{code:04x}> <{char.encode('utf-16-be', 'replace').hex()}>\n" for char, code in codes.items()]
    groups = (pairs[start : start + 100] for start in range(0, len(pairs), 100))  # the most that a group may hold
    return (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
        "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n1 begincodespacerange <0000> <ffff> endcodespacerange\n"
        + "".join(f"{len(group)} beginbfchar\n{''.join(group)}endbfchar\n" for group in groups)
        + "endcmap CMapName currentdict /CMap defineresource pop end end"
    ).encode()
