"""`Dataset`, and the conversion and validation of the values that users pass."""
