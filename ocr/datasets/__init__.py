"""Labelled datasets, in our formats and in other tools'."""

from ocr.datasets.discovery import load, load_all, unlabelled
from ocr.datasets.jsonl import read_predictions
from ocr.datasets.records import Dataset, Example

__all__ = ["Dataset", "Example", "load", "load_all", "read_predictions", "unlabelled"]
