from ocr.files import ASSETS
from synth.alphabet import ALPHABET

BUNDLED = ASSETS / "materials"


def test_the_bundle_is_small():
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*") if path.is_file()) < 2_500_000


def test_every_family_has_a_licence_that_allows_a_subset_to_keep_its_name():
    for font in BUNDLED.glob("fonts/*/*/*.ttf"):
        licence = font.with_name("LICENSE.txt").read_text("utf-8").lower()
        assert "apache license" in licence or "open font license" in licence, font
        assert "with reserved" not in licence, font


def test_every_background_is_credited():
    credits = (BUNDLED / "backgrounds" / "LICENSE.txt").read_text("utf-8")
    assert all(f"\n{path.name}: " in credits for path in BUNDLED.glob("backgrounds/*.jpg"))


def test_word_lists_are_lower_case_words_of_the_alphabet():
    for path in BUNDLED.glob("words/??.txt"):
        words = path.read_text("utf-8").splitlines()
        assert len(set(words)) == len(words) >= 1000
        assert all(word.islower() and set(word) <= set(ALPHABET) - {" "} for word in words), path
