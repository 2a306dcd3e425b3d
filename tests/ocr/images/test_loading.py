import base64
import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from ocr import InputError, images


@pytest.fixture
def ink():
    """A shape without any symmetry, in blocks that lossy formats keep."""
    return np.kron(np.array([[0, 0, 0, 0, 0], [0, 1, 1, 1, 0], [0, 1, 0, 0, 0]], bool), np.ones((16, 16), bool))


@pytest.fixture
def picture(ink):
    return Image.fromarray(np.where(ink, 0, 255).astype(np.uint8)).convert("RGB")


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def assert_shows(pixels, picture):
    assert (pixels.dtype, pixels.shape) == (np.uint8, np.shape(picture))
    assert abs(pixels - np.asarray(picture, int)).mean() < 4


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [(kind, "RGB", {}) for kind in ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "PPM", "JPEG2000")]
    + [("JPEG", "CMYK", {}), ("JPEG", "L", {"progressive": True}), ("PNG", "1", {}), ("PNG", "P", {})]
    + [("TIFF", "1", {"compression": "group4"}), ("TIFF", "CMYK", {}), ("TIFF", "F", {}), ("TIFF", "LAB", {})],
)
def test_formats_are_told_by_content(picture, tmp_path, kind, mode, options):
    (path := tmp_path / "reçu 写真 (1).txt").write_bytes(saved(picture.convert(mode), kind, **options))
    assert_shows(images.load(path), picture)


def test_heic(picture):
    assert_shows(images.load(base64.b85decode(HEIC)), picture)


@pytest.mark.parametrize("kind", ["MPO", "GIF", "WEBP", "PNG"])
def test_a_burst_or_an_animation_gives_its_first_frame(picture, kind):
    assert_shows(images.load(saved(picture, kind, save_all=True, append_images=[ImageOps.invert(picture)])), picture)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_once(picture, kind, orientation):
    exif = picture.getexif()
    exif[0x0112] = orientation
    data, upright = saved(picture, kind, exif=exif), ImageOps.exif_transpose(picture)
    assert_shows(images.load(data), upright)
    assert_shows(images.load(Image.open(io.BytesIO(data))), upright)


@pytest.mark.parametrize("bits", [12, 16])
@pytest.mark.parametrize("channels", [1, 3])
def test_deep_images_fill_the_range(ink, picture, bits, channels):
    values = np.dstack([np.where(ink, 0, 2**bits - 1).astype(np.uint16)] * channels)
    assert abs(images.load(cv2.imencode(".png", values)[1].tobytes()) - np.asarray(picture, int)).max() < 16


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
@pytest.mark.parametrize("greys", [(0, 0), (255, 255), (0, 255)])
def test_light_and_dark_text_on_transparency_both_show(ink, mode, greys):
    colour = np.where(np.arange(ink.shape[1]) < 40, *greys) * np.ones_like(ink)
    image = Image.fromarray(np.dstack([colour, colour, colour, 255 * ink]).astype(np.uint8))
    pixels = images.load(saved(image.convert(mode), "PNG")).astype(int)
    assert (pixels[~ink] == pixels[0, 0]).all()
    assert abs(pixels[ink] - pixels[0, 0]).min() > 100


def test_every_kind_of_source_gives_the_same_pixels(picture, tmp_path):
    data, array = saved(picture, "PNG"), np.asarray(picture)
    (path := tmp_path / "a.png").write_bytes(data)
    grey, rgba = array[..., 0], np.asarray(picture.convert("RGBA"))
    for source in (
        path,
        str(path),
        data,
        io.BytesIO(data),
        picture,
        array,
        grey,
        rgba,
        grey > 0,
        array / 255,
        1 * grey,
    ):
        np.testing.assert_array_equal(images.load(source), array)


def test_a_large_image_is_converted_without_seams(monkeypatch):
    monkeypatch.setattr("ocr.images.colour._BAND", 200)
    array = np.random.default_rng(0).integers(0, 256, (31, 50, 3), np.uint8)
    np.testing.assert_array_equal(images.load(Image.fromarray(array)), array)


def test_a_fax_gets_square_pixels(picture):
    assert images.load(saved(picture.convert("1"), "TIFF", dpi=(204, 102))).shape == (96, 80, 3)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "PDF"])
def test_a_truncated_file_is_refused(kind, tmp_path):
    data = saved(Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)), kind)
    (path := tmp_path / "cut").write_bytes(data[: len(data) // 2])
    with pytest.raises(InputError, match="cut: damaged or truncated"):
        images.load(path)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"BMW service notes, kept in plain text", "not an image"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n", "not an image"),
        ("no such photo.jpg", "no such photo.jpg: No such file"),
        (".", "directory"),
        (None, "not a path"),
        (io.StringIO("text"), "not a path"),
        (np.zeros((3, 20, 20)), r"shaped \(3, 20, 20\)"),
        (np.zeros((0, 5)), "no pixels"),
        (np.full((5, 5), np.nan), "not finite"),
    ],
)
def test_bad_input_names_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        images.load(source)


def test_too_many_pixels_are_refused_by_the_header_alone(picture):
    data = saved(picture, "PNG")
    header = b"IHDR" + struct.pack(">2I", 20000, 20000) + data[24:29]
    with pytest.raises(InputError, match="too large: 20000 x 20000"):
        images.load(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


@pytest.mark.parametrize("kind", ["JPEG", "MPO", "PNG", "TIFF", "BMP", "AVIF", "WEBP", "GIF"])
def test_pillows_lower_limit_refuses_nothing_and_is_left_as_it_was(picture, monkeypatch, kind):
    data = saved(picture, kind, **({"save_all": True, "append_images": [picture]} if kind == "MPO" else {}))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    monkeypatch.setattr(images.pillow_limit, "is_claimed", lambda: False)
    assert_shows(images.load(data), picture)
    assert Image.MAX_IMAGE_PIXELS == 100


# The `picture` fixture. The installed decoder has no encoder to make it with.
HEIC = (
    "0000SW^{RQXk}?*00000ZE0pPXk}?*ZE0a<0004fZDn*}000000000XXk=`10000000000aA{+700000000000000000000B57=IV*mgE07O6l0R"
    "RC200001p#T8@0000000FK5001LtX>Mi!000000RR916=`l}WdZ;I000310BCk&F#rGn01j|zbZr0t000010002}X>f9I0002pX>en20001XXm(>"
    "m0RwOV0058x000009`FGC{rLC*01pFT0096PKmiN^|NjGU00093kN^M!000939=ZZRVE_RDDnbDP18@KU0|1Z!00RI30{|YND1il*>g1-mxCm%4A"
    "OHXZ10VnZ0{|gn00967L;=Bb!HEC>025<xY;ta6Y<K_x01W^JfB*mh6lrsCWdHyG00000Pyhe`KmY&$C}V74Z~y=RPyhe`0RR91FaQ7m0RR91000"
    "000{{R2@Bjb+0ssI25O8UDX#fBK00RgJ2mk;87-?{AVE_OC000000RRC7fdT^sga7~mwryl#bN~PWswe@k3DA!yI!Sluc>X1)P=EcfAxTQ2o@D&z"
    "C)rYeK1uzKDf-=C&wdDC|D1e!qcx#~M)N(rgUA0H#Z_VjJ_#1#1^AjlKTsym>s31+@fklrqt+Cz2U{7Ds8h9c7Z}Z}>Ar{IC0CI-LGe5u|7lL*JI"
    ">xS?}JzUKFzzTbK?OeBX#@G#@iez#tUHRsgLoO8`6hWSZxrgDoG@A?;yQP?!pU6l^#YgLITUV4}D$U1I)?6i&s=o9K&2k8~hzHj$F>nNso+ez0<_"
    "m6LLYTpEmoJvc)Cgq$cn?hFG(Mlzs*?Cy%ZX?cDoA9GAh(LhMsj5JDimX@V=g&`o2vodyQXg2hUaPw+Zk<}`(0`aLY>mKb7P>zHcd-Dlq~`lf<?h"
    "SMH7pRKt?UXQNyw~i|tpmls&^l}?R{;PPoHbk(iA<TwGj<K!9eMzUk;ss@xOKx=hd9ta!1#^MyO`LLuTK=&m6Nt=sRR}47^Ici7GOnc~hrgjFxsL"
    "Xp7ZMPmLsKPl&7ZL&>sgW-=4S|VBetrt+BPmi=F|T9Yj~BmNJW4"
)
