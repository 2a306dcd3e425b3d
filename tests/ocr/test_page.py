import pickle
from dataclasses import replace
from xml.etree import ElementTree

from ocr import Page
from tests.ocr.handmade import line


def test_a_page_survives_a_dict_and_a_pickle():
    page = Page(200, 100, (line("Gate 4", 10, 10),), "a.pdf", 2)
    assert Page.from_dict(page.to_dict()) == pickle.loads(pickle.dumps(page)) == page


def test_above_drops_doubtful_words_and_mends_their_lines():
    full = line("xx Gate 4", 0, 0, confidence=0.8)
    mixed = replace(full, words=(replace(full.words[0], confidence=0.1), *full.words[1:]))
    page = Page(200, 100, (mixed, line("noise", 0, 40, confidence=0.3)))
    assert page.above(0.8).lines == (line("Gate 4", 30, 0, confidence=0.8),)
    assert page.above(0) == page


def test_a_notebook_shows_text_as_text():
    text = "<script>a&b</script>"
    root = ElementTree.fromstring(Page(300, 100, (line(text, 0, 0),))._repr_html_())
    assert root.findtext("pre") == root.findtext(".//text") == text
