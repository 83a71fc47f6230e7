"""Pointer and keyboard input, converted to edits of the model."""
