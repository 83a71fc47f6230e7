"""The ``slr-site`` command, which builds the course as a static JupyterLite site."""
