"""Draws any scene: live with bqplot, ahead of the kernel during a drag, and as an image."""
