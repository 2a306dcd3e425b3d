"""The algorithms of the Machine Learning course in NumPy: arrays in, arrays out, a module for each topic."""
