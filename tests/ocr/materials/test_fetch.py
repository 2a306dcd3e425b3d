import io
import subprocess
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from ocr.cli.materials import fetch as fetch_command
from ocr.files import ASSETS
from ocr.materials import catalogue, fetch, packages
from synth.fonts import load_faces

FONT = (ASSETS / "materials/fonts/plain/roboto/Roboto_400Regular.ttf").read_bytes()


def tar(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return out.getvalue()


class FakeClients:
    """Stands in for npm, apt-get and dpkg-deb."""

    def __init__(self) -> None:
        picture = io.BytesIO()
        Image.new("RGB", (1600, 400), "teal").save(picture, "PNG")
        styles = ("100Thin", "400Regular", "700Bold")
        npm = {f"package/{style}/Exo_{style}.ttf": FONT for style in styles}
        self.asked: list[str] = []
        self.packages = {
            "@expo-google-fonts/exo": npm | {"package/LICENSE": b"MIT", "package/LICENSE_FONT": b"OFL"},
            "fonts-led": {"./usr/share/fonts/Led-Bold.ttf": FONT, "./usr/share/doc/fonts-led/copyright": b"GPL"},
            "walls": {"./usr/share/walls/sea.png": picture.getvalue(), "./usr/share/doc/walls/copyright": b"CC0"},
        }

    def run(self, command, cwd=None, **options):
        if command[0] == "dpkg-deb":
            return subprocess.CompletedProcess(command, 0, Path(command[-1]).read_bytes())
        names = [word for word in command[1:] if word not in ("pack", "download") and not word.startswith("-")]
        self.asked += names
        if not set(names) <= set(self.packages):
            return subprocess.CompletedProcess(command, 1, "", "E: not found\n")
        for name in names:
            file = f"{name[1:].replace('/', '-')}-1.0.0.tgz" if name[0] == "@" else f"{name}_1.0_all.deb"
            Path(cwd, file).write_bytes(tar(self.packages[name]))
        return subprocess.CompletedProcess(command, 0, "", "")


@pytest.fixture
def clients(monkeypatch, tmp_path):
    clients = FakeClients()
    monkeypatch.setattr(packages.subprocess, "run", clients.run)
    monkeypatch.setattr(packages.shutil, "which", lambda tool: tool)
    monkeypatch.setattr(catalogue, "EXPO_FONTS", {"plain": "exo"})
    monkeypatch.setattr(catalogue, "FONTSOURCE_FONTS", {})
    monkeypatch.setattr(catalogue, "DEBIAN_FONTS", [("display", "led", "fonts-led", "Led-{}", "Bold")])
    monkeypatch.setattr(catalogue, "ONLY_CHARACTERS", {"led": " 0123"})
    monkeypatch.setattr(catalogue, "WRONG_CHARACTERS", {"exo": "₹"})
    monkeypatch.setattr(fetch, "BACKGROUNDS", {"walls": "sea.png"})
    (tmp_path / "words").mkdir()
    (tmp_path / "words" / fetch.LICENCE).touch()
    return clients


def test_fetch_lays_out_fonts_and_backgrounds_with_their_licences(clients, tmp_path):
    assert fetch.fetch(tmp_path) == []
    led, regular, bold = load_faces([tmp_path / "fonts"])
    assert (regular.path.name, bold.path.name) == ("Exo_400Regular.ttf", "Exo_700Bold.ttf")
    assert led.covers == set(" 0123")
    assert "€" in regular.covers
    assert "₹" not in regular.covers
    assert (tmp_path / "fonts/plain/exo/LICENSE.txt").read_text() == "OFL"
    assert (tmp_path / "backgrounds/walls.LICENSE.txt").read_text() == "CC0"
    with Image.open(tmp_path / "backgrounds/walls-sea.jpg") as background:
        assert background.size == (800, 200)


def test_a_file_that_is_woff2_only_by_name_is_passed_over(clients, tmp_path):
    clients.packages["@expo-google-fonts/exo"]["package/files/exo-latin-900-normal.woff2"] = b"\x80\x01%!PS-AdobeFont"
    assert fetch.fetch(tmp_path) == []
    assert len(load_faces([tmp_path / "fonts/plain/exo"])) == 2


def test_a_missing_package_fails_alone_and_is_all_that_a_second_run_asks_for(clients, tmp_path):
    walls = clients.packages.pop("walls")
    result = CliRunner().invoke(fetch_command, [str(tmp_path)])
    assert result.exit_code == 1
    assert "cannot download walls: E: not found" in result.stderr
    assert len(load_faces([tmp_path / "fonts"])) == 3

    clients.packages["walls"], clients.asked = walls, []
    assert CliRunner().invoke(fetch_command, [str(tmp_path)]).exit_code == 0
    assert clients.asked == ["walls"]


def test_a_damaged_download_is_fetched_again(clients, tmp_path):
    (tmp_path / fetch.DOWNLOADS).mkdir()
    (tmp_path / fetch.DOWNLOADS / "expo-google-fonts-exo-1.0.0.tgz").write_bytes(b"half")
    assert fetch.fetch(tmp_path) == ["@expo-google-fonts/exo was damaged in download"]
    assert fetch.fetch(tmp_path) == []


def test_a_package_is_not_taken_for_one_with_a_longer_name(clients, tmp_path):
    (tmp_path / fetch.DOWNLOADS).mkdir()
    (tmp_path / fetch.DOWNLOADS / "expo-google-fonts-exo-2-0.4.1.tgz").write_bytes(tar({}))
    assert fetch.fetch(tmp_path) == []


def test_a_missing_client_is_named(clients, monkeypatch, tmp_path):
    monkeypatch.setattr(packages.shutil, "which", lambda tool: None if tool == "npm" else tool)
    result = CliRunner().invoke(fetch_command, [str(tmp_path)])
    assert result.exit_code == 1
    assert "npm not found" in result.stderr
    assert clients.asked == []


def test_words_are_spelt_in_the_alphabet():
    candidates = ["the", "00", "cafe\u0301", "café", "да", "it's", "u.s", "'s", "straße", "unreached"]
    assert fetch.spelt_words(iter(candidates), 4) == ["the", "café", "it's", "straße"]


@pytest.mark.parametrize("salt", range(30))
def test_a_family_gives_a_few_styles_and_no_hairline(salt):
    styles = {(weight, italic) for weight in range(100, 1000, 100) for italic in (False, True)}
    chosen = fetch.choose_styles(styles, "plain", salt)
    assert {(400, False), (700, False), (900, False)} <= set(chosen)
    assert len(chosen) <= 6
    assert min(chosen)[0] >= 300


def test_no_family_is_listed_twice():
    npm = [*catalogue.EXPO_FONTS.values(), *catalogue.FONTSOURCE_FONTS.values()]
    families = " ".join(npm).split() + [row[1] for row in catalogue.DEBIAN_FONTS]
    assert len(set(families)) == len(families)
    assert {*catalogue.ONLY_CHARACTERS, *catalogue.WRONG_CHARACTERS} <= set(families)
