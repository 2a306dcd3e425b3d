import io
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, TiffImagePlugin

from ocr import InputError, images
from tests.ocr.handmade import image_file


def widths(source):
    return [scan.pixels.shape[1] for scan in images.scans(source)]


def blank_pdf(width, height):
    with pdfium.PdfDocument.new() as pdf:
        pdf.new_page(width, height).close()
        pdf.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("name", ["a.tiff", "a.pdf"])
def test_every_page_is_given_and_load_refuses_to_choose(tmp_path, name):
    path = image_file(tmp_path / name, 40, 50, 60)
    assert widths(path) == [40, 50, 60]
    with pytest.raises(InputError, match=r"has 3 pages; use ocr\.read_pages"):
        images.load(path)


def test_a_tiffs_preview_is_no_page(tmp_path):
    with (tmp_path / "a.tiff").open("w+b") as stream, TiffImagePlugin.AppendingTiffWriter(stream) as file:
        for width, kind in ((80, 0), (20, 1), (90, 2)):
            Image.new("L", (width, 30)).save(file, "TIFF", tiffinfo={254: kind})
            file.newFrame()
    assert widths(tmp_path / "a.tiff") == [80, 90]


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_the_pages_before_the_damage_are_read(tmp_path):
    image_file(path := tmp_path / "a.tiff", 40, 40, 40)
    scans = images.scans(path.read_bytes()[: path.stat().st_size * 2 // 3 + 4])
    assert next(scans).pixels.shape == next(scans).pixels.shape == (30, 40, 3)
    with pytest.raises(InputError, match="page 3: damaged"):
        next(scans)


@pytest.mark.parametrize("dpi", [72, 300, 1200])
def test_a_scanned_page_keeps_its_own_pixels(dpi):
    bits = np.random.default_rng(0).random((101, 67)) < 0.5
    Image.fromarray(bits).save(file := io.BytesIO(), "PDF", resolution=dpi)
    (scan,) = images.scans(file.getvalue())
    np.testing.assert_array_equal(scan.pixels[..., 0], 255 * bits)
    assert scan.dpi == pytest.approx(dpi)


def test_a_drawn_page_is_rendered_on_white_at_200_dpi():
    np.testing.assert_array_equal(images.load(blank_pdf(72, 36)), np.full((100, 200, 3), 255))


def test_a_huge_page_is_refused_and_not_shrunk():
    with pytest.raises(InputError, match="too large"):
        images.load(blank_pdf(14400, 14400))


def test_threads_may_read_pdfs_at_once(tmp_path):
    paths = [image_file(tmp_path / f"{width}.pdf", width, width + 1) for width in range(30, 50)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(widths, paths)) == [[width, width + 1] for width in range(30, 50)]


@pytest.mark.skipif(not shutil.which("qpdf"), reason="needs qpdf")
def test_an_encrypted_pdf_says_so(tmp_path):
    plain, locked = image_file(tmp_path / "a.pdf", 40), tmp_path / "locked.pdf"
    subprocess.run(["qpdf", "--warning-exit-0", "--encrypt", "a", "b", "256", "--", plain, locked], check=True)
    with pytest.raises(InputError, match=r"locked\.pdf: the PDF is encrypted"):
        images.load(locked)
