"""Read the text in photos.

>>> import ocr
>>> page = ocr.read("shop.jpg")  # doctest: +SKIP
"""

__version__ = "0.1.0"
