"""Training the detector and the reader."""
