"""Synthetic text images with exact character boxes."""
