"""Self-contained HTML pages. A page is built as a tree, so a label can only ever be text."""

import base64
from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import cv2
import numpy as np

from ocr.files import write_atomic

Content = Element | str

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1040px; margin: 2em auto;
  padding: 0 1em }
h1 { font-size: 1.6em; margin: 0; overflow-wrap: anywhere } h2 { margin: 1.7em 0 .3em } h3 { margin: 1em 0 .3em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3em .7em; text-align: right; border-bottom: 1px solid #e2e6ec; white-space: nowrap }
th:first-child, td:first-child, .texts td, .texts th { text-align: left }
.texts td { white-space: normal; overflow-wrap: anywhere }
th, .note, figcaption { color: #566173; font-weight: normal } figcaption { font-size: .85em }
.advice { font-size: 1.15em; background: #eef4ff; border-left: 4px solid #2563c9; padding: .6em 1em }
.row { display: flex; flex-wrap: wrap; gap: .5em 2em; align-items: flex-start }
.bar { position: relative; width: 200px; height: 18px; background: #f1f3f6 } .wide .bar { width: 380px }
.bar div { position: absolute; height: 100%; background: #a9b6c9 }
.bar .gain { background: #2563c9 } .bar .loss { background: #d1453b }
.bar .interval { top: 8px; height: 2px; background: #1c2430 }
.case { border: 1px solid #e2e6ec; border-radius: 6px; padding: .6em 1em; margin: .8em 0 }
.case .row { gap: 1em } .case p { margin: .2em 0 .5em } .case figure { max-width: 440px }
figure { margin: 0 } img { max-width: 100%; display: block }
code { background: #f1f3f6; padding: 0 .3em; white-space: pre-wrap; unicode-bidi: isolate; font-size: 1.05em }
.guesses { overflow-x: auto; margin-top: .4em; font-size: .85em } .guesses td { text-align: left; padding: .1em .5em }
section { overflow-x: auto } summary { cursor: pointer; margin: .6em 0 }
"""


def tag(name: str, *content: Content, kind: str = "", **attributes: str) -> Element:
    """An element of class `kind`."""
    element = Element(name, attributes | ({"class": kind} if kind else {}))
    for part in content:
        if isinstance(part, Element):
            element.append(part)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + part
        else:
            element.text = (element.text or "") + part
    return element


def section(title: str, explanation: str, *content: Content) -> Element:
    return tag("section", tag("h2", title), tag("p", explanation, kind="note"), *content)


def table(headings: Sequence[Content], rows: Iterable[Sequence[Content]], kind: str = "") -> Element:
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("table", tag("tr", *(tag("th", cell) for cell in headings)), *body, kind=kind)


def bar(*parts: tuple[float, float, str]) -> Element:
    """A chart from 0 to 100. Each part has its two ends and its class."""
    spans = [(max(min(a, b), 0), min(max(a, b), 100), kind) for a, b, kind in parts]
    return tag("div", *(tag("div", kind=k, style=f"left:{a:.1f}%;width:{b - a:.1f}%") for a, b, k in spans), kind="bar")


def figure(image: np.ndarray | bytes, caption: str) -> Element:
    """An RGB array, or an SVG file."""
    kind, content = "svg+xml", image
    if isinstance(image, np.ndarray):
        kind, content = "jpeg", cv2.imencode(".jpg", image[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, 88))[1].tobytes()
    source = f"data:image/{kind};base64,{base64.b64encode(bytes(content)).decode()}"
    return tag("figure", tag("img", src=source, alt=caption), tag("figcaption", caption))


def write_page(path: Path, title: str, *content: Content) -> None:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        Element("meta", {"name": "viewport", "content": "width=device-width, initial-scale=1"}),
        tag("title", title),
        tag("style", _STYLE),
    )
    page = tag("html", head, tag("body", tag("h1", title), *content), lang="en")
    write_atomic(path, b"<!DOCTYPE html>\n" + tostring(page, "utf-8", method="html"))
