"""Feedback for the mistakes that recur in many exercises."""

FLIPPED_SIGN = "A flipped sign: something is added where it should be subtracted. Check each minus."
SUM_FOR_MEAN = "A sum where a mean belongs: divide by the number of rows."
OVERFLOW = (
    "Overflow: a number grew too large or too small for the computer, and became infinite or NaN. "
    "Look at what goes into exp and log on this input."
)
BROADCAST = (
    "A broadcast: somewhere a column of shape (n, 1) met a flat array of shape (n,), and NumPy "
    "paired every row with every other. Keep both flat."
)
MISSING_BIAS = "A missing bias: the first weight, w[0], has been left out."
EARLY_RETURN = "The loop stopped after its first pass. Is `return` indented inside the loop?"
NOT_RANDOM = "That is not random enough: use `rng`, so that each call can give any order."
