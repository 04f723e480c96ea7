"""The runtime: what a notebook or the page imports. It is copied whole to learners."""
