"""How an exercise is defined, and how an attempt at it is run, judged and reported."""
