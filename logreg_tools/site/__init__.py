"""The static site: execute, assemble, verify and render the pages, under a Sphinx adapter."""
