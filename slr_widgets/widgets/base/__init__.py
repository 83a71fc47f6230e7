"""The base classes `BaseWidget` > `ModelWidget` > `Plot`, their controls and shared components."""
