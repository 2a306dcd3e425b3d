"""Reading many files, with results streamed in the order of the input."""

from ocr.batch.destination import Destination
from ocr.batch.running import read_batch

__all__ = ["Destination", "read_batch"]
