"""The graded lab and the worksheet that goes before it, solutions included."""
