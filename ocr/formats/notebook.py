"""A page as a notebook shows it: the words in their places, beside the text."""

from html import escape

from ocr.formats.writer import printable, words_of
from ocr.frames import frame
from ocr.page import Page


def page_html(page: Page) -> str:
    shapes = []
    for word in (word for line in page.lines for word in words_of(line) if word.polygon):
        x, y, length, height, angle = frame(word.polygon)
        points, text = " ".join(f"{x:g},{y:g}" for x, y in word.polygon), escape(printable(word.text))
        shapes.append(
            f"<g><title>{text} ({word.confidence:.2f})</title>"
            f'<polygon points="{points}" fill="hsl({120 * word.confidence:.0f},80%,85%)"/>'
            f'<text transform="translate({x:.1f} {y:.1f}) rotate({-angle:.1f})" font-size="{0.9 * height:.1f}" '
            f'textLength="{length:.1f}" lengthAdjust="spacingAndGlyphs">{text}</text></g>'
        )
    return (
        '<div style="display:flex;flex-wrap:wrap;gap:1em;align-items:flex-start">'
        f'<svg viewBox="0 0 {page.width} {page.height}" text-anchor="middle" dominant-baseline="central" '
        'font-family="sans-serif" style="width:480px;max-height:640px;background:white;border:1px solid grey">'
        f"{''.join(shapes)}</svg><pre>{escape(page.text)}</pre></div>"
    )
