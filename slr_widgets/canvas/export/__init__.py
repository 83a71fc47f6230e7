"""Exports a scene as an image, with matplotlib and no browser."""
