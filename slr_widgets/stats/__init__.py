"""The least-squares fit, and the statistics that derive from it. Start at `fit.py`."""
