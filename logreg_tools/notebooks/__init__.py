"""The chapters as notebooks: exported to a directory, opened in JupyterLab, and published."""
