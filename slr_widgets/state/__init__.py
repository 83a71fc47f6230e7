"""The immutable `State`, and the observable `RegressionModel` that holds it."""
