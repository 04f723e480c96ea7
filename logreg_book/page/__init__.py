"""The Python that runs in the web page. It imports only NumPy and the standard library."""
