import doctest
import pkgutil
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "core_ml.md"


def test_the_examples_run():
    result = doctest.testfile(str(PAGE), module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert result.attempted and not result.failed


def test_every_name_in_the_topic_table_exists():
    rows = re.findall(r"^\| [^|]+ \| `([\w.]+)` \| (.+) \|$", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert rows
    for module, names in rows:
        for name in re.findall(r"`(.+?)`", names):
            assert pkgutil.resolve_name(f"core_ml.{module}:{name}") is not None
