import os
import re
import shutil
import subprocess
from html import unescape

import pytest

from ocr import datasets
from ocr.analysis.ceiling import analyse
from ocr.analysis.report import write_report
from ocr.pipeline import Pipeline

LABEL = "</code><script>document.title='ran'</script>&amp;"


@pytest.fixture
def report(command, toy_set, tmp_path):
    def edit(word, index):
        if index == 0:
            word.update(text=LABEL, chars=[])

    path = tmp_path / "report.html"
    assert command("ceiling", toy_set(edit=edit), "--report", path, damaged="classification").exit_code == 0
    return path


def rows(page):
    found = (re.findall(r"<td>(.*?)</td>", row) for row in re.findall(r"<tr>(.*?)</tr>", page))
    return [[unescape(re.sub("<.*?>", "", cell)) for cell in row] for row in found]


def test_the_report_holds_every_miss_and_needs_no_other_file(report):
    page = report.read_text("utf-8")
    cells = rows(page)
    assert ["classification", "", "8", "0"] in cells
    assert sum(row[:1] == ["classification"] and row[1].endswith(".png") for row in cells) == 8
    assert ["no stage", "0.png", LABEL] in [row[:3] for row in cells]
    assert ["32 to 48", "", "62.5", "24"] in cells
    assert ["under 3", "", "62.5", "24"] in cells
    assert {source[:11] for source in re.findall(r'(?:src|href)="(.*?)"', page)} == {"data:image/"}
    assert "<script" not in page


@pytest.mark.parametrize("crops", [False, True])
def test_the_gallery_shows_the_real_stages(toy_set, tmp_path, crops):
    dataset = datasets.load(toy_set(crops))
    few = datasets.Dataset(dataset.folder, dataset.kind, dataset.examples[:1])
    write_report(tmp_path / "report.html", analyse(few), Pipeline.load(), "bars")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert ("heat map" in page) != crops
    assert "the segmenter's score" in page
    assert 'class="guesses"' in page


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_a_label_stays_text_in_a_browser(report, tmp_path):
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    shown = subprocess.run(["chromium", *flags, "--dump-dom", report.as_uri()], capture_output=True, check=True)
    page = shown.stdout.decode()
    assert "<title>Ceiling analysis of" in page
    assert "<script" not in page
    assert LABEL in [cell for row in rows(page) for cell in row]
