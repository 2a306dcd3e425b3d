"""Makes the small set of materials that ships in the package, from a fetched folder.

python -m ocr.materials.bundle MATERIALS assets/materials
"""

import sys
from pathlib import Path

import skimage

from ocr import images
from ocr.files import write_atomic
from ocr.materials import fontfiles, pictures
from ocr.materials.fetch import LICENCE
from synth.alphabet import ALPHABET, VARIANTS

# All are under the OFL or Apache 2.0. None has a Reserved Font Name, which would forbid a subset to keep its name.
FACES = """
    plain/anton/400 plain/archivo-black/400 plain/barlow-condensed/600 plain/eb-garamond/500 plain/fira-sans/400
    plain/inter/400 plain/inter/700 plain/jost/400 plain/jost/700 plain/libre-franklin/700 plain/montserrat/900
    plain/noto-sans/700Bold_Italic plain/noto-serif/400 plain/noto-serif/700 plain/noto-serif/400Regular_Italic
    plain/oswald/400 plain/overpass/600 plain/roboto/400 plain/roboto-condensed/700 plain/roboto-slab/700
    mono/courier-prime/400 mono/inconsolata/700 mono/roboto-mono/400 mono/vt323/400
    display/bebas-neue/400 display/chakra-petch/700 display/cinzel/700 display/fredoka/700 display/luckiest-guy/400
    script/comic-neue/700 script/kalam/400 script/pacifico/400
"""
WORDS = {"en": 20_000}
OTHER_WORDS = 1_500
SIDE = 640

_GREEK = "".join(map(chr, range(0x386, 0x3CF)))
_CYRILLIC = "".join(map(chr, range(0x400, 0x460))) + "Ґґ"

_CC_BY = "CC BY 4.0, https://creativecommons.org/licenses/by/4.0/"
_CC0 = "CC0 1.0, https://creativecommons.org/publicdomain/zero/1.0/"
_LOMIRI = "lomiri-wallpapers-16.04"
# (bundled name, original name, author, licence)
WALLPAPERS = [
    ("aitzgorri", "aitzgorri_by_Aitzol_Berasategi", "Aitzol Berasategi, 2018", _CC_BY),
    ("friends", "friends_by_Aitzol_Berasategi", "Aitzol Berasategi, 2018", _CC_BY),
    ("life", "life_by_Aitzol_Berasategi", "Aitzol Berasategi, 2018", _CC_BY),
    ("picos", "picosdeeuropa_by_Aitzol_Berasategi", "Aitzol Berasategi, 2018", _CC_BY),
    ("sunset", "sunset_by_Aitzol_Berasategi", "Aitzol Berasategi, 2018", _CC_BY),
    ("picture-0b", "Picture_0B_by_freespace", 'Trevor "Freespace", 2018', _CC_BY),
    ("picture-1a", "Picture_1A_by_freespace", 'Trevor "Freespace", 2018', _CC_BY),
    ("seeding", "seeding_by_Clements_Engelhardt", "Clemens Engelhardt, 2018", _CC0),
]
SCIKIT_IMAGE = {"brick": "CC0Textures", "gravel": "CC0Textures", "grass": "linolafett", "coffee": "Rachel Michetti"}


def bundle(materials: Path, out: Path) -> None:
    _fonts(materials / "fonts", out / "fonts")
    _words(materials / "words", out / "words")
    _backgrounds(materials / "backgrounds", out / "backgrounds")


def _fonts(source: Path, out: Path) -> None:
    characters = ALPHABET + "".join(VARIANTS.values()) + _GREEK + _CYRILLIC
    for face in FACES.split():
        family, _, style = face.rpartition("/")
        path = min((source / family).glob(f"*_{style}*.ttf"))
        write_atomic(out / family / path.name, fontfiles.reduced(path.read_bytes(), characters))
        write_atomic(out / family / LICENCE, (source / family / LICENCE).read_bytes())


def _words(source: Path, out: Path) -> None:
    for path in source.glob("*.txt"):
        count = None if path.name == LICENCE else WORDS.get(path.stem, OTHER_WORDS)
        write_atomic(out / path.name, b"".join(path.read_bytes().splitlines(keepends=True)[:count]))


def _backgrounds(source: Path, out: Path) -> None:
    data = Path(skimage.__file__).parent / "data"
    chosen = [
        (name, source / f"{_LOMIRI}-{original}.jpg", f"{author}, from Debian's {_LOMIRI}; {licence}")
        for name, original, author, licence in WALLPAPERS
    ]
    chosen += [(name, data / f"{name}.png", f"{by}, from scikit-image; {_CC0}") for name, by in SCIKIT_IMAGE.items()]
    for name, path, _ in chosen:
        write_atomic(out / f"{name}.jpg", pictures.jpeg(pictures.within(images.load(path), SIDE), 72))
    credits = "".join(f"{name}.jpg: {credit}\n" for name, _, credit in chosen)
    write_atomic(out / LICENCE, f"These pictures are reduced and re-encoded copies.\n\n{credits}".encode())


if __name__ == "__main__":
    bundle(Path(sys.argv[1]), Path(sys.argv[2]))
