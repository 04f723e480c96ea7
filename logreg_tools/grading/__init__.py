"""The parts of `logreg-book grade`."""
