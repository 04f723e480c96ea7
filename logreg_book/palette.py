"""The book's colours. Figures are drawn in the light ones; a page swaps in the dark ones by CSS."""

PAPER = "#ffffff"
INK = "#1d2530"
MUTED = "#5d6978"
FAINT = "#d9dee5"
BLUE = "#1f6cb4"  # class 0
ORANGE = "#b9530a"  # class 1
ACCENT = "#7a35c4"  # the artist that a control changes
GREEN = "#0b7a62"  # a second series, or the optimum

LIGHT = {
    "paper": PAPER,
    "ink": INK,
    "muted": MUTED,
    "faint": FAINT,
    "blue": BLUE,
    "orange": ORANGE,
    "accent": ACCENT,
    "green": GREEN,
}
DARK = {
    "paper": "#14181f",
    "ink": "#e6e9ee",
    "muted": "#a0aab8",
    "faint": "#363f4c",
    "blue": "#6db3f2",
    "orange": "#f5a054",
    "accent": "#c9a0ff",
    "green": "#4fd1b0",
}


def format_css_variables(colours: dict[str, str]) -> str:
    """Return declarations such as `--ink:#1d2530;` for a CSS rule."""
    return "".join(f"--{name}:{colour};" for name, colour in colours.items())
