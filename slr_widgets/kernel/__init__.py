"""What the Jupyter kernel knows about the executing cell, and the exercises that it has run."""
