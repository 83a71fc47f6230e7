"""Renders a scene in the browser with bqplot, and previews a drag without a round trip."""
