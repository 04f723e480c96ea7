"""`logreg-book kit`: slides, PDFs, the offline book and the lab, for an instructor."""
