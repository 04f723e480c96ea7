"""The computation behind book/playground.md. The page only edits points and draws frames."""
