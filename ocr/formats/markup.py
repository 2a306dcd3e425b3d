"""hOCR 1.2 and ALTO 3. A page is built as a tree, so text can only ever be text."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ocr import __version__
from ocr.formats.writer import Box, Picture, Writer, box, printable, words_of
from ocr.frames import frame
from ocr.page import Page, Polygon

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


class HocrWriter(Writer):
    def begin(self) -> None:
        self.write(
            f"{_DECLARATION}<!DOCTYPE html>\n"
            '<html xmlns="http://www.w3.org/1999/xhtml">\n<head>\n<title>photo-ocr</title>\n'
            '<meta http-equiv="Content-Type" content="text/html; charset=utf-8"/>\n'
            f'<meta name="ocr-system" content="photo-ocr {__version__}"/>\n'
            '<meta name="ocr-capabilities" content="ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_wconf"/>\n'
            "</head>\n<body>\n"
        )

    def page(self, page: Page, picture: Picture | None) -> None:
        def add(parent: Element, tag: str, kind: str, name: str, place: Box, *more: str) -> Element:
            title = "; ".join(("bbox {} {} {} {}".format(*place), *more))
            return SubElement(parent, tag, {"class": kind, "id": name, "title": title})

        number = self.count
        # Readers split a title at semicolons and end a name at a quote, with no way to escape either.
        image = printable(page.source).replace('"', "%22").replace(";", "%3B")
        about = f'image "{image}"', f"ppageno {page.page - 1}"
        root = parent = add(Element("body"), "div", "ocr_page", f"page_{number}", box(page), *about)
        if page.lines:
            block = box(page, *(word.polygon for line in page.lines for word in words_of(line)))
            parent = add(
                add(root, "div", "ocr_carea", f"block_{number}", block), "p", "ocr_par", f"par_{number}", block
            )
        for row, line in enumerate(page.lines, 1):
            turn = 90 * round(frame(line.polygon).angle / 90) % 360
            place = box(page, *(word.polygon for word in words_of(line)))
            span = add(parent, "span", "ocr_line", f"line_{number}_{row}", place, *[f"textangle {turn}"] * bool(turn))
            for column, word in enumerate(words_of(line), 1):
                name, sureness = f"word_{number}_{row}_{column}", f"x_wconf {round(100 * word.confidence)}"
                add(span, "span", "ocrx_word", name, box(page, word.polygon), sureness).text = printable(word.text)
        indent(root, " ")
        self.write(tostring(root, "unicode", short_empty_elements=False) + "\n")  # HTML has no <div/>

    def finish(self) -> None:
        self.write("</body>\n</html>\n")


class AltoWriter(Writer):
    def page(self, page: Page, picture: Picture | None) -> None:
        def add(parent: Element, tag: str, name: str, *polygons: Polygon, **more: str) -> Element:
            place = box(page, *polygons)
            sides = zip(("HPOS", "VPOS", "WIDTH", "HEIGHT"), map(str, (*place[:2], *place.size)), strict=True)
            return SubElement(parent, tag, {"ID": name, **dict(sides), **more})

        number = self.count
        if number == 1:
            self._head("" if self.several else page.source)
        size = {"WIDTH": str(page.width), "HEIGHT": str(page.height)}
        root = Element("Page", {"ID": f"page_{number}", "PHYSICAL_IMG_NR": str(number), **size})
        parent = add(root, "PrintSpace", f"space_{number}")
        if page.lines:
            polygons = [word.polygon for line in page.lines for word in words_of(line)]
            parent = add(parent, "ComposedBlock", f"area_{number}", *polygons)  # some parsers insist on this level
            parent = add(parent, "TextBlock", f"block_{number}", *polygons)
        for row, line in enumerate(page.lines, 1):
            element = add(parent, "TextLine", f"line_{number}_{row}", *(word.polygon for word in words_of(line)))
            for column, word in enumerate(words_of(line), 1):
                if column > 1:
                    before = box(page, line.words[column - 2].polygon)
                    gap = max(box(page, word.polygon).left - before.right, 0)
                    SubElement(element, "SP", HPOS=str(before.right), VPOS=str(before.top), WIDTH=str(gap))
                content = {"CONTENT": printable(word.text), "WC": f"{word.confidence:.4f}"}
                add(element, "String", f"word_{number}_{row}_{column}", word.polygon, **content)
        indent(root, " ")
        self.write(tostring(root, "unicode") + "\n")

    def finish(self) -> None:
        if not self.count:
            self._head("")
        self.write("</Layout>\n</alto>\n")

    def _head(self, source: str) -> None:
        root = Element("Description")
        SubElement(root, "MeasurementUnit").text = "pixel"
        SubElement(SubElement(root, "sourceImageInformation"), "fileName").text = printable(source)
        step = SubElement(SubElement(root, "OCRProcessing", ID="ocr"), "ocrProcessingStep")
        software = SubElement(step, "processingSoftware")
        SubElement(software, "softwareName").text = "photo-ocr"
        SubElement(software, "softwareVersion").text = __version__
        indent(root, " ")
        self.write(f'{_DECLARATION}<alto xmlns="http://www.loc.gov/standards/alto/ns-v3#">\n')
        self.write(f"{tostring(root, 'unicode')}\n<Layout>\n")
