"""Measuring a pipeline: scores, ceiling analysis, and diagnosis."""
