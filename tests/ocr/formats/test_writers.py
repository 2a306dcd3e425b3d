import csv
import io
import json
import shutil
import subprocess
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2 as pdfium
import pytest

from ocr import Page, formats, images
from ocr.formats.annotation import annotate
from ocr.formats.pdf import picture_of
from tests.ocr.handmade import line

TEXTS = ['<b>R&D</b> "it\'s" (a\\b)', "Zażółć crème €5 Ωж"]
PAGE = Page(400, 300, (line(TEXTS[0], 20, 40), line(TEXTS[1], 20, 100, confidence=0.5)), 'a "<&>";\t\udce9.png')
BLANK = Page(50, 40, (), "blank.png")
WORDS = " ".join(TEXTS).split()


def searchable(page, pixels=None, dpi=144):
    pixels = np.full((page.height, page.width, 3), 230, np.uint8) if pixels is None else pixels
    writer = formats.writer("pdf", file := io.BytesIO())
    writer.add(page, picture_of(images.Scan(pixels, dpi)))
    writer.finish()
    return file.getvalue()


def test_text_has_form_feeds_between_pages_and_headers_between_sources():
    first, second = (Page(9, 9, (line(text, 0, 0),), "a.pdf", number) for number, text in enumerate("xy", 1))
    assert formats.encode([first, second], "text") == b"x\n\fy\n"
    assert formats.encode([first, second, BLANK], "text") == b"==> a.pdf <==\nx\n\fy\n\n==> blank.png <==\n"


def test_jsonl_gives_the_pages_back():
    records = formats.encode([PAGE, BLANK], "jsonl").decode().splitlines()
    assert [Page.from_dict(json.loads(record)) for record in records] == [PAGE, BLANK]


def test_tsv_has_tesseracts_columns():
    text = formats.encode([BLANK, PAGE], "tsv").decode()
    rows = list(csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE))
    assert [row["level"] for row in rows] == list("1123455545555")
    assert [row["text"] for row in rows if row["level"] == "5"] == WORDS
    assert " ".join(rows[-3].values()) == "5 2 1 1 2 2 90 100 50 20 50.00 crème"
    assert all(len(row) == 12 for row in rows)


def test_hocr_keeps_text_as_text():
    root = ElementTree.fromstring(formats.encode([PAGE, BLANK], "hocr"))
    words, pages = root.findall(".//*[@class='ocrx_word']"), root.findall(".//*[@class='ocr_page']")
    assert [word.text for word in words] == WORDS
    assert words[-3].get("title") == "bbox 90 100 140 120; x_wconf 50"
    assert [len(page.get("title").split(";")) for page in pages] == [3, 3]


def test_alto_keeps_text_as_text():
    root = ElementTree.fromstring(formats.encode([PAGE, PAGE], "alto"))
    words, names = root.findall(".//{*}String"), [element.get("ID") for element in root.findall(".//*[@ID]")]
    assert [word.get("CONTENT") for word in words] == WORDS * 2
    assert [float(words[-3].get(key)) for key in ("HPOS", "VPOS", "WIDTH", "HEIGHT", "WC")] == [90, 100, 50, 20, 0.5]
    assert len(names) == len(set(names))


def test_boxes_stay_on_the_page():
    page = Page(30, 10, (line("overhang", -5, -5),))
    assert formats.encode([page], "tsv").decode().splitlines()[-1].split("\t")[6:10] == ["0", "0", "30", "10"]


@pytest.mark.parametrize("degrees", [0, 3, 30, 90, 180])
def test_a_pdfs_words_are_found_in_their_places(degrees):
    page = replace(PAGE, lines=(line(TEXTS[1], 110, 140, degrees=degrees, about=(200, 150)),))
    with pdfium.PdfDocument(searchable(page)) as pdf, closing(pdf[0].get_textpage()) as text:
        assert pdf[0].get_size() == (200, 150)
        for word in page.words:
            start, count = text.search(word.text).get_next()
            boxes = 2 * np.array([text.get_charbox(index) for index in range(start, start + count)]).reshape(-1, 2)
            np.testing.assert_allclose(boxes.mean(axis=0) * (1, -1) + (0, 300), np.mean(word.polygon, axis=0), atol=1)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_pdftotext_finds_the_words_in_their_places():
    run = subprocess.run(["pdftotext", "-bbox", "-", "-"], input=searchable(PAGE), capture_output=True, check=True)
    found = ElementTree.fromstring(run.stdout).findall(".//{*}word")
    assert ([word.text for word in found], run.stderr) == (WORDS, b"")
    boxes = [[2 * float(word.get(key)) for key in ("xMin", "yMin", "xMax", "yMax")] for word in found]
    np.testing.assert_allclose(boxes, [(*word.polygon[0], *word.polygon[2]) for word in PAGE.words], atol=0.5)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize("degrees", [15, 45, 90, 180])
def test_pdftotext_keeps_tilted_words_whole(degrees):
    page = replace(PAGE, lines=(line(TEXTS[1], 110, 140, degrees=degrees, about=(200, 150)),))
    run = subprocess.run(["pdftotext", "-", "-"], input=searchable(page), capture_output=True, check=True)
    assert sorted(run.stdout.decode().split()) == sorted(TEXTS[1].split())


@pytest.mark.parametrize(
    ("ink", "paper"), [((0, 0, 0), (255, 255, 255)), ((60,) * 3, (200,) * 3), ((200, 0, 0), (9,) * 3)]
)
def test_a_pdf_shows_its_image_and_not_its_text(ink, paper):
    pixels = np.full((300, 403, 3), paper, np.uint8)
    pixels[160:240, 32:160] = ink
    shown = images.load(searchable(replace(PAGE, width=403), pixels))
    assert abs(shown - pixels.astype(int)).mean() < 1
    assert np.ptp(shown[:140], axis=(0, 1)).max() == 0


def test_annotation_draws_near_the_words_and_leaves_the_photo_alone():
    pixels = np.full((300, 400, 3), 255, np.uint8)
    drawn = np.asarray(annotate(pixels, PAGE))
    assert (pixels == 255).all()
    assert (drawn[130:] == 255).all()
    sure, doubtful = drawn[60, 40].astype(int), drawn[120, 40].astype(int)
    assert sure[1] - sure[0] > doubtful[1] - doubtful[0] + 50
