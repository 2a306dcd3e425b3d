"""Builds a materials folder from Debian's and npm's packages and from `wordfreq`."""

import importlib.metadata
import io
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath

from ocr import images
from ocr.files import write_atomic
from ocr.materials import catalogue, fontfiles, pictures
from ocr.materials.background_catalogue import BACKGROUNDS
from ocr.materials.packages import FetchError, Packages, require_clients
from synth.alphabet import ALPHABET

DOWNLOADS = ".downloads"
LICENCE = "LICENSE.txt"
BACKGROUND_SIDE = 800

_NPM_FACE = re.compile(r"(?:_|-latin-)(\d00)(?:[A-Za-z]+(_Italic)?\.ttf|-(?:normal|(italic))\.woff2)$")
# wordfreq folds ß to ss; these are the common stems that have it.
_SHARP_S = re.compile(
    r"(stra|gr[oöuü]|(?<!ein)fu|fü|spa|sü|blo|sto|ma(?=ssn|ssst|ss$)|mä|(?<![a-z])[whr]ei|ie|äu|au(?=sse[rn]))ss"
)
_NPM_LICENCES = ("package/LICENSE_FONT", "package/LICENSE")  # where both exist, the second is the wrapper code's


@dataclass(frozen=True)
class _Part:
    """Files that come from one package. Their licence is written last, and so marks them as complete."""

    package: str
    licence: Path
    read: Callable[[Packages], tuple[dict[str, bytes], bytes]]  # the files by name, and the licence's text


def fetch(folder: Path, report: Callable[[str], None] = lambda message: None) -> list[str]:
    """Fill `folder` with fonts, words and backgrounds, keeping what an earlier run finished.

    Returns a message for each part that failed. Raises `FetchError` if nothing can be fetched.
    """
    everything = chain(_font_parts(folder / "fonts"), _background_parts(folder / "backgrounds"))
    parts = [part for part in everything if not part.licence.exists()]
    if parts:
        require_clients()
    _write_words(folder / "words", report)
    packages = Packages(folder / DOWNLOADS)
    packages.download((part.package for part in parts), report)
    failures = []
    for number, part in enumerate(parts, 1):
        report(f"unpacking {part.package} ({number} of {len(parts)})")
        try:
            files, licence = part.read(packages)
        except FetchError as error:
            failures.append(str(error))
            continue
        for name, data in files.items():
            write_atomic(part.licence.with_name(name), data)
        write_atomic(part.licence, licence)
    return failures


def _font_parts(fonts: Path) -> Iterator[_Part]:
    for group, family, package, pattern, endings in catalogue.DEBIAN_FONTS:
        stems = [pattern.format(ending) for ending in endings.split()]
        yield _Part(package, fonts / group / family / LICENCE, partial(_debian_family, package, family, stems))
    for scope, groups in (("@expo-google-fonts", catalogue.EXPO_FONTS), ("@fontsource", catalogue.FONTSOURCE_FONTS)):
        for group, families in groups.items():
            for family in families.split():
                package = f"{scope}/{family}"
                yield _Part(package, fonts / group / family / LICENCE, partial(_npm_family, package, group))


def _debian_family(package: str, family: str, stems: list[str], packages: Packages) -> tuple[dict[str, bytes], bytes]:
    names = {stem + suffix for stem in stems for suffix in (".ttf", ".otf")} | {"copyright"}
    found = packages.files(package, lambda path: PurePosixPath(path).name in names)
    files = {PurePosixPath(path).name: data for path, data in found.items()}
    faces = [next((stem + end for end in (".ttf", ".otf") if stem + end in files), None) for stem in stems]
    fonts = {name: files[name] for name in faces if name}
    if not fonts or "copyright" not in files:
        raise FetchError(f"{package} does not hold the fonts and licence of {family}")
    return {name: _corrected(font, family) for name, font in fonts.items()}, files["copyright"]


def _npm_family(package: str, group: str, packages: Packages) -> tuple[dict[str, bytes], bytes]:
    files = packages.files(package, lambda path: path in _NPM_LICENCES or bool(_NPM_FACE.search(path)))
    # Some packages have Type 1 fonts under this suffix.
    files = {path: data for path, data in files.items() if not path.endswith(".woff2") or data.startswith(b"wOF2")}
    styles = {(int(m[1]), bool(m[2] or m[3])): path for path in sorted(files) if (m := _NPM_FACE.search(path))}
    licence = next((files[path] for path in _NPM_LICENCES if path in files), None)
    if not styles or licence is None:
        raise FetchError(f"{package} does not hold fonts and their licence")
    fonts = {}
    for style in choose_styles(set(styles), group, zlib.crc32(package.encode())):
        path = PurePosixPath(styles[style])
        data, suffix = fontfiles.unpacked(files[str(path)]) if path.suffix == ".woff2" else (files[str(path)], ".ttf")
        fonts[path.stem + suffix] = _corrected(data, package.partition("/")[2])
    return fonts, licence


def _corrected(font: bytes, family: str) -> bytes:
    if family in catalogue.ONLY_CHARACTERS:
        return fontfiles.reduced(font, catalogue.ONLY_CHARACTERS[family])
    if family in catalogue.WRONG_CHARACTERS:
        return fontfiles.without(font, catalogue.WRONG_CHARACTERS[family])
    return font


def choose_styles(styles: set[tuple[int, bool]], group: str, salt: int) -> list[tuple[int, bool]]:
    """A few of a family's (weight, italic) styles. `salt` varies the choice from one family to the next."""
    upright = sorted(weight for weight, italic in styles if not italic)
    if not upright:
        return sorted(styles)[:1]
    chosen = {(min(upright, key=lambda weight: abs(weight - target)), False) for target in (400, 700)}
    if group in ("plain", "display"):
        chosen.add((min(upright[-1], 900), False))
    if group == "plain" and salt % 2:
        chosen.add((700 if salt % 4 == 1 else 400, True))
    if group == "plain" and salt % 3:
        chosen.add((600 if salt % 3 == 1 else 500, False))
    if group in ("plain", "mono") and salt % 5 == 0:
        chosen.add((300, False))
    return sorted(chosen & styles)


def _background_parts(folder: Path) -> Iterator[_Part]:
    for package, endings in BACKGROUNDS.items():
        yield _Part(package, folder / f"{package}.{LICENCE}", partial(_backgrounds, package, endings.split()))


def _backgrounds(package: str, endings: list[str], packages: Packages) -> tuple[dict[str, bytes], bytes]:
    notice = f"doc/{package}/copyright"
    wanted = tuple(f"/{ending}" for ending in [*endings, notice])
    files = packages.files(package, lambda path: path.endswith(wanted))
    found = {ending: data for path, data in files.items() for ending in wanted if path.endswith(ending)}
    licence = found.pop(f"/{notice}", None)
    if not found or licence is None:
        raise FetchError(f"{package} does not hold the pictures and their licence")
    backgrounds = {}
    for ending, data in found.items():
        stem = ending.partition("/contents/")[0].rsplit(".", 1)[0].replace("/", "-")
        backgrounds[f"{package}{stem}.jpg"] = pictures.jpeg(
            pictures.within(images.load(io.BytesIO(data)), BACKGROUND_SIDE)
        )
    return backgrounds, licence


def _write_words(folder: Path, report: Callable[[str], None]) -> None:
    notice = folder / LICENCE
    if notice.exists():
        return
    try:
        import wordfreq
    except ImportError as error:
        raise FetchError("the word lists come from wordfreq: pip install 'photo-ocr[materials]'") from error
    for language, count in catalogue.LANGUAGES.items():
        report(f"listing words ({language})")
        candidates = wordfreq.iter_wordlist(language, "large" if count > 20_000 else "small")
        if language == "de":
            candidates = (_SHARP_S.sub(r"\1ß", word) for word in candidates)
        write_atomic(
            folder / f"{language}.txt", "".join(f"{word}\n" for word in spelt_words(candidates, count)).encode()
        )
    about = importlib.metadata.metadata("wordfreq").json["description"]
    terms = "".join(about).partition("## License")[2].strip()
    heading = "These word lists are derived from wordfreq by Robyn Speer, and are under CC BY-SA 4.0. Its notice:"
    write_atomic(notice, f"{heading}\n\n{terms}\n".encode())


def spelt_words(candidates: Iterator[str], count: int) -> list[str]:
    """The first `count` distinct candidates that are lower-case letters of the alphabet, apostrophes inside allowed."""
    letters = "".join(char for char in ALPHABET if char.islower())
    pattern = re.compile(f"[{letters}]+(?:'[{letters}]+)?")
    words: dict[str, None] = {}
    for candidate in candidates:
        if len(words) == count:
            break
        if pattern.fullmatch(word := unicodedata.normalize("NFC", candidate)):
            words[word] = None
    return list(words)
