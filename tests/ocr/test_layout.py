import random

import pytest

from ocr import Line
from ocr.layout import arrange
from tests.ocr.handmade import line

LEFT = [
    "A path climbs from the old mill",
    "and follows the wall as far as",
    "the chapel, where it turns to",
    "the west.",
]
RIGHT = [
    "Boats may be hired by the hour",
    "from the hut beside the bridge",
    "on every day except Monday and",
    "in winter.",
]
RECEIPT = [("HARBOUR BAKERY", 120, 0), ("2", 0, 50), ("Rye loaf", 50, 50), ("6.40", 360, 50), ("1", 0, 78)]
RECEIPT += [("Almond tart", 50, 78), ("12.15", 350, 78), ("Voucher", 50, 106), ("-2.00", 350, 106)]
RECEIPT += [("TOTAL", 0, 230), ("€16.55", 340, 230)]
ROWS = ["HARBOUR BAKERY", "2 Rye loaf 6.40", "1 Almond tart 12.15", "Voucher -2.00", "TOTAL €16.55"]


def read(cells, degrees=0):
    lines = [line(*cell, degrees=degrees) for cell in cells]
    random.Random(0).shuffle(lines)
    return [found.text for found in arrange(lines)]


def column(texts, x, y=0):
    return [(text, x, y + 28 * row) for row, text in enumerate(texts)]


def test_no_lines_and_one_line():
    assert arrange([]) == ()
    assert read([("EXIT", 0, 0)]) == ["EXIT"]


@pytest.mark.parametrize("degrees", [0, 4, -30, 90, 180, 270])
def test_a_receipt_is_read_row_by_row(degrees):
    assert read(RECEIPT, degrees) == ROWS


@pytest.mark.parametrize("degrees", [0, 12, 180])
@pytest.mark.parametrize("offset", [0, 14, -28])
@pytest.mark.parametrize("gutter", [25, 200])
def test_columns_are_read_in_turn(degrees, offset, gutter):
    assert read(column(LEFT, 0) + column(RIGHT, 310 + gutter, offset), degrees) == LEFT + RIGHT


def test_a_title_columns_a_table_and_a_footer():
    title, table = ("WALKS AND BOATS IN THE VALLEY", 100, -60, 32), [(t, x, y + 220) for t, x, y in RECEIPT[1:9]]
    cells = [title, *column(LEFT, 0), *column(RIGHT, 360), *table, ("Page 4", 0, 500)]
    assert read(cells) == [title[0], *LEFT, *RIGHT, *ROWS[1:4], "Page 4"]


def test_a_short_title_over_the_gutter_comes_first():
    assert read([("Walks", 340, -35), *column(LEFT, 0), *column(RIGHT, 420)]) == ["Walks", *LEFT, *RIGHT]


def test_three_columns():
    assert read(column(LEFT, 0) + column(RIGHT[:2], 350) + column(LEFT, 700)) == LEFT + RIGHT[:2] + LEFT


def test_a_table_of_words_is_read_row_by_row():
    cells = column(["Name", "Ada", "Brian", "Chen"], 0) + column(["Town", "Leeds", "St Ives", "Bath"], 250)
    assert read(cells) == ["Name Town", "Ada Leeds", "Brian St Ives", "Chen Bath"]


def test_two_price_lists_are_read_in_turn():
    parts = ["Soup", "Salad", "Bread"], ["4.50", "6.00", "1.20"], ["Coffee", "Juice", "Water"], ["2.80", "3.10", "1.00"]
    cells = [cell for texts, x in zip(parts, (0, 200, 300, 500), strict=True) for cell in column(texts, x)]
    assert read(cells) == ["Soup 4.50", "Salad 6.00", "Bread 1.20", "Coffee 2.80", "Juice 3.10", "Water 1.00"]


def test_signs_that_are_merely_level_stay_apart():
    assert read([("PHARMACY", 0, 0), ("BOOKS", 300, 2)]) == ["PHARMACY", "BOOKS"]
    assert read([("HOTEL", 0, 0, 60), ("open", 180, 20)]) == ["HOTEL", "open"]
    assert read(column(["Fish", "Market"], 0) + column(["Town", "Hall"], 300)) == ["Fish", "Market", "Town", "Hall"]


def test_a_wide_space_is_closed():
    assert read([("NO", 0, 0), ("PARKING", 48, 0)]) == ["NO PARKING"]


def test_each_direction_is_read_on_its_own_and_the_main_one_first():
    side = [line(text, x, y, degrees=90) for text, x, y in column(["printed in", "Wales"], -100, 150)]
    lines = [*side[::-1], *(line(*cell) for cell in column(LEFT, 0))]
    assert [found.text for found in arrange(lines)] == [*LEFT, "printed in", "Wales"]


def test_rows_are_followed_across_a_page_in_perspective():
    lines = [line(text, x, 0, degrees=-1.0 * row, about=(-1600, 0)) for row in range(14) for text, x in _item(row)]
    assert [found.text for found in arrange(lines[::-1])] == [f"Article number {row} {row}.00" for row in range(14)]


def _item(row):
    return (f"Article number {row}", 0), (f"{row}.00", 400)


def test_a_joined_row_keeps_its_words_and_spans_them():
    item, price = line("Green tea", 0, 0, confidence=1.0), line("3.00", 200, 0, confidence=0.35)
    (row,) = arrange([price, item])
    assert row.words == item.words + price.words
    assert row.polygon == ((0, 0), (240, 0), (240, 20), (0, 20))
    assert row.confidence == 0.8


def test_curved_text_takes_its_place():
    arc = Line("ROYAL OAK", ((0, 30), (100, 0), (200, 30), (190, 50), (100, 20), (10, 50)))
    assert [found.text for found in arrange([line("since 1820", 50, 70), arc])] == ["ROYAL OAK", "since 1820"]


def test_a_large_table():
    cells = [(f"{row}.{number}", 100 * number, 26 * row) for row in range(300) for number in range(6)]
    assert read(cells) == [" ".join(f"{row}.{number}" for number in range(6)) for row in range(300)]


@pytest.mark.parametrize("seed", range(5))
def test_no_word_is_ever_lost_or_doubled(seed):
    rng = random.Random(seed)
    places = [(rng.uniform(0, 500), rng.uniform(0, 500), rng.choice([0, 9, 20, 22, 70])) for _ in range(120)]
    lines = [line(str(i), *place, degrees=rng.choice([0, 0, 3, 45, 180])) for i, place in enumerate(places)]
    assert sorted(int(word.text) for found in arrange(lines) for word in found.words) == list(range(120))
