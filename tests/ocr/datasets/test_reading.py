import json
import os
from pathlib import Path

import pytest

from ocr import InputError, datasets

BOX = [[1, 2], [30, 2], [30, 12], [1, 12]]
POLYGON = tuple(map(tuple, BOX))


@pytest.fixture
def write(tmp_path):
    """Writes label files beside a.jpg and b.jpg, and gives the folder."""

    def files(contents, images=("a.jpg", "b.jpg")):
        for name, content in (dict.fromkeys(images, "") | contents).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path

    return files


def part(text, **more):
    return {"text": text, "polygon": BOX, **more}


def truth(*words, image="a.jpg", key="words"):
    return json.dumps({"image": image, key: words}) + "\n"


def labelme(*shapes, image="a.jpg"):
    return json.dumps({"shapes": shapes, "imagePath": image}, indent=1)


def page(line, *words):
    """A reading of "EXlT 4", with these texts in place of its line's and its words'."""
    parts = [part(text, chars=[part(c) for c in read]) for text, read in zip(words, ["EXlT", "4"], strict=True)]
    return json.dumps({"source": "photos/a.jpg", "page": 1, "lines": [part(line, words=parts)]})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("labels.tsv", "a.jpg\t007\nb.jpg\tNA\n"),
        ("labels.tsv", "\ufefffile\ttext\r\na.jpg\t007\t\r\n\r\nb.jpg\tNA"),
        ("labels.tsv", '"a.jpg"\t"007"\n"b.jpg"\t"NA"\n'),
        ("labels.csv", "a.jpg, 007\nb.jpg, NA\n"),
        ("labels.csv", '\ufeffDatei;Beschriftung\r\n"a.jpg";"007"\r\n;\r\nb.jpg;NA\r\n;\r\n'),
        ("labels.csv", "sep=;\nSigns of 2026;\n\nlabel;file\n007;a.jpg\nNA;b.jpg\n"),
        ("labels.csv", "id,Image,Text,note\n1,a.jpg,007,blurred\n2,b.jpg,NA\n"),
        ("Labels.CSV", "a.jpg,007\rb.jpg,NA\r"),
    ],
)
def test_tables_as_people_save_them(write, name, content):
    dataset = datasets.load(write({name: content}))
    assert dataset.kind == "crops"
    assert [(e.image.name, e.text) for e in dataset.examples] == [("a.jpg", "007"), ("b.jpg", "NA")]


@pytest.mark.parametrize(
    ("name", "row", "text"),
    [
        ("labels.tsv", 'a.jpg\t"SALE', '"SALE'),
        ("labels.tsv", 'a.jpg\t"SALE"', '"SALE"'),
        ("labels.tsv", 'a.jpg\t"12"" wide"', '12" wide'),
        ("labels.csv", "a.jpg;1,000,000", "1,000,000"),
        ("labels.csv", 'a.jpg,"a;b;c, ""d"""', 'a;b;c, "d"'),
        ("labels.csv", "a.jpg,cafe\u0301", "café"),
    ],
)
def test_text_survives(write, name, row, text):
    assert datasets.load(write({name: row})).examples[0].text == text


def test_crops_take_boxes_only_where_the_text_agrees(write):
    word = part("ab", chars=[part("a"), part("b")])
    folder = write(
        {"labels.tsv": "a.jpg\tab ab\nb.jpg\tfixed\n", "truth.jsonl": truth(word, word) + truth(word, image="b.jpg")}
    )
    boxed, corrected = (example.lines[0] for example in datasets.load(folder).examples)
    assert [len(word.chars) for word in boxed.words] == [2, 2]
    assert (corrected.text, corrected.words) == ("fixed", ())


PADDLE = [{"transcription": '1,"5', "points": BOX, "difficult": False}, {"transcription": "###", "points": BOX}]
SHAPES = [{"label": '1,"5', "points": [[30, 12], [1, 2]], "shape_type": "rectangle"}, {"label": "###", "points": BOX}]


@pytest.mark.parametrize(
    "files",
    [
        {"truth.jsonl": truth(part('1,"5'), part("", ignore=True))},
        {"gt_a.txt": '\ufeff1,2,30,2,30,12,1,12,1,"5\r\n1,2,30,2,30,12,1,12,###\r\n'},
        {"gt_a.txt": '1, 2, 30, 12, "1,\\"5"\n\n1 2 30 12 "###"'},
        {"gt/gt_a.txt": '1,2,30,2,30,12,1,12,1,"5\n1,2,30,2,30,12,1,12,###'},
        {"Label.txt": f"signs/a.jpg\t{json.dumps(PADDLE)}\n"},
        {"Label.txt": '"a.jpg"\t"{}"\t\r\n'.format(json.dumps(PADDLE).replace('"', '""'))},
        {"a.json": labelme(*SHAPES, image="..\\signs\\a.jpg"), "settings.json": "{}"},
    ],
)
def test_photo_formats_agree(write, files):
    dataset = datasets.load(write(files))
    (example,) = dataset.examples
    assert (dataset.kind, example.image.name, example.ignored) == ("words", "a.jpg", (POLYGON,))
    assert [(word.text, word.polygon) for line in example.lines for word in line.words] == [('1,"5', POLYGON)]


def test_labels_with_spaces_are_lines(write):
    assert datasets.load(write({"gt_a.txt": "1,2,30,2,30,12,1,12,TOTAL 4.50"})).kind == "lines"


def test_the_characters_of_a_line_are_divided_into_words(write):
    line = part("ab c", chars=[part(char) for char in "ab c"])
    words = datasets.load(write({"truth.jsonl": truth(line, key="lines")})).examples[0].lines[0].words
    assert [[char.text for char in word.chars] for word in words] == [["a", "b"], ["c"]]


@pytest.mark.parametrize("texts", [("EXIT 4", "EXIT", "4"), ("EXIT 4", "EXlT", "4"), ("EXlT 4", "EXIT", "4")])
def test_a_reading_is_corrected_in_its_line_or_its_words(write, texts):
    (line,) = datasets.load(write({"read.jsonl": page(*texts)})).examples[0].lines
    assert line.text == "EXIT 4"
    assert [(word.text, word.chars) for word in line.words] == [("EXIT", ()), ("4", ())]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("labels.tsv", "a.jpg\tx\nc.jpg\ty", "line 2: no such image: 'c.jpg'"),
        ("labels.tsv", "a.jgp\tx\nb.jpg\ty", "line 1: no such image"),
        ("labels.tsv", "a.jpg\tx\n\nb.jpg\t", "line 3: expected a file name and its text"),
        ("labels.tsv", "a.jpg\tx\na.jpg\ty", "line 2: 'a.jpg' is labelled a second time"),
        ("labels.csv", "a.jpg,1,000", "line 1: 3 cells where 2"),
        ("labels.csv", 'a.jpg,"OPEN\nb.jpg,NOW"', "line 1: a quote is not closed"),
        ("labels.csv", "file,mine,yours\na.jpg,x,y", "line 1: which of the columns"),
        ("labels.csv", "a.jpg,x\nb.jpg,café".encode("cp1252"), "line 2: not UTF-8"),
        ("labels.csv", "file,text\n", "the set is empty"),
        ("truth.jsonl", "", "the set is empty"),
        ("truth.jsonl", truth() + '{"image": ', "line 2: not valid JSON"),
        ("truth.jsonl", truth({"text": "x", "polygon": BOX[:2]}), "line 1: bad polygon"),
        ("truth.jsonl", truth({"text": "x", "polygon": [1, 2, 3, 4]}), "line 1: bad polygon"),
        ("truth.jsonl", truth({"text": "x", "polygon": [*BOX, [float("nan"), 1]]}), "line 1: bad polygon"),
        ("truth.jsonl", truth(part(7)), 'line 1: "text" must be text in quotes'),
        ("truth.jsonl", truth(part("ab", chars=[part("a")])), "line 1: the \"chars\" of 'ab' spell 'a'"),
        ("read.jsonl", page("EXIT 4", "EXAT", "4"), "line 1: a line says 'EXIT 4' but its words say 'EXAT 4'"),
        ("read.jsonl", '{"source": "a.jpg", "error": "broken"}', "line 1: a.jpg was not read"),
        ("gt_a.txt", "1,2,30,2,30,12,1,12,x\n1,2,30,2,30,x", "line 2: bad polygon"),
        ("gt_a.txt", "1,2,30,2,30,12,1,12,x,\n" * 3, "line 1: every line ends in a comma"),
        ("gt_c.txt", "", "no such image"),
        ("Label.txt", 'a.jpg\t[]\nb.jpg\t[{"points": []}]', 'line 2: "transcription" is missing'),
        ("a.json", labelme({"label": "x", "points": BOX, "shape_type": "circle"}), "shape 1: bad polygon"),
        ("a.json", labelme()[:-1], "not valid JSON at line 4"),
    ],
)
def test_a_bad_label_names_its_file_line_and_cause(write, name, content, message):
    with pytest.raises(InputError) as raised:
        datasets.load(write({name: content}))
    assert name in str(raised.value)
    assert message in str(raised.value)


def test_two_label_files_are_not_chosen_between(write):
    folder = write({"labels.tsv": "a.jpg\told", "labels.csv": "a.jpg,new"})
    with pytest.raises(InputError, match="name the file"):
        datasets.load(folder)
    assert datasets.load(folder / "labels.csv").examples[0].text == "new"


def test_a_tree_is_pooled_only_if_it_is_of_one_kind(write):
    folder = write({f"{name}/labels.tsv": f"a.jpg\t{name}" for name in "xy"}, ["x/a.jpg", "y/a.jpg", "z/a.jpg"])
    assert [example.text for example in datasets.load(folder).examples] == ["x", "y"]
    with pytest.raises(InputError, match="no labels"):
        datasets.load(folder / "z")
    write({"z/truth.jsonl": truth(part("z"))}, [])
    assert [dataset.kind for dataset in datasets.load_all(folder)] == ["crops", "crops", "words"]
    with pytest.raises(InputError, match="different kinds"):
        datasets.load(folder)


@pytest.mark.skipif("PHOTO_OCR_DATA" not in os.environ, reason="needs PHOTO_OCR_DATA")
def test_public_sets_load_whole():
    found = {
        d.folder.name: (d.kind, len(d.examples)) for d in datasets.load_all(Path(os.environ["PHOTO_OCR_DATA"], "dev"))
    }
    assert [found[name] for name in ("cuts", "receipts", "iiit5k")] == [("words", 57), ("lines", 21), ("crops", 970)]
