import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import ocr
from ocr.api import word_list
from tests.ocr.handmade import ROOT, SIZE_READER, image_file


def drawn(text):
    image = Image.new("RGB", (110, 40), "white")
    ImageDraw.Draw(image).text((6, 4), text, "black", ImageFont.load_default(28))
    return image


def test_pages_know_their_source_and_number(tmp_path):
    path = image_file(tmp_path / "a.tiff", 40, 50)
    pages = [(page.source, page.page, page.text) for page in ocr.read_pages(path, model=SIZE_READER)]
    assert pages == [(path, 1, "w40\nh30"), (path, 2, "w50\nh30")]
    with pytest.raises(ocr.InputError, match="read_pages"):
        ocr.read(path, model=SIZE_READER)


def test_no_word_is_under_the_least_confidence():
    assert ocr.read(np.zeros((30, 40)), model=SIZE_READER, min_confidence=0.5).text == "w40"
    with pytest.raises(ocr.InputError, match="between 0 and 1"):
        ocr.read(np.zeros((30, 40)), model=SIZE_READER, min_confidence=80)


def test_steering_reaches_the_decoder():
    assert ocr.read(drawn("SOLO"), cropped=True, allow="0123456789").text.isdigit()
    assert ocr.read(drawn("5010"), cropped=True, pattern="[A-Z]+").text.isalpha()


def test_threads_share_one_pipeline():
    pipeline, pictures = ocr.Pipeline.load(), [drawn(f"Bay {number}") for number in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pipeline.read, pictures)) == list(map(pipeline.read, pictures))


def test_a_word_list_is_utf8(tmp_path):
    (path := tmp_path / "words.txt").write_bytes("Łódź\r\n\r\nSt Ives\r\n".encode("utf-8-sig"))
    assert word_list(path) == ("Łódź", "St", "Ives")
    for encoding in ("utf-16", "utf-16-le", "latin-1"):
        path.write_text("café", encoding)
        with pytest.raises(ocr.InputError, match=r"words\.txt: not UTF-8"):
            word_list(path)


def test_the_library_changes_nothing_global():
    script = """if True:
        import sys, ocr
        assert "numpy" not in sys.modules
        import logging, os, cv2, numpy, threadpoolctl, PIL.Image
        def state():
            pools = threadpoolctl.threadpool_info()
            return pools, cv2.getNumThreads(), dict(os.environ), logging.root.handlers[:], PIL.Image.MAX_IMAGE_PIXELS
        before = state()
        ocr.read(numpy.zeros((40, 40)))
        assert state() == before
    """
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
