"""The work of `photo-ocr synth` and `photo-ocr augment`: from files, through the `synth` package, to a dataset."""
