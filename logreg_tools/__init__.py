"""Builds, exports and grades the book. A learner's notebook never imports this package."""
