"""`NAME.py` here may define `get_context()`, the context of `templates/apps/NAME.html`."""
