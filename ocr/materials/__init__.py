"""Training materials on disk: fonts, word lists and backgrounds."""
