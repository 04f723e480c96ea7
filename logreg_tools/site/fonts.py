"""Web fonts, subset from their packages to the characters that a document uses."""

import html
import io
import re
import string
import unicodedata
from importlib.util import find_spec
from pathlib import Path

from logreg_tools.files import write_file_atomically
from logreg_tools.site.paths import compute_hash, get_cache_directory

SERIF, SANS, MATHS = "Book Serif", "Book Sans", "Book Maths"
PACKAGES = {
    SERIF: ("font_source_serif_pro", "files"),
    SANS: ("font_source_sans_pro", "files"),
    MATHS: ("ziamath", "fonts"),
}
FACES = {
    "serif": (SERIF, "400", "normal", "SourceSerifPro-Regular.ttf"),
    "serif-italic": (SERIF, "400", "italic", "SourceSerifPro-It.ttf"),
    "serif-bold": (SERIF, "600 700", "normal", "SourceSerifPro-Semibold.ttf"),
    "sans": (SANS, "400", "normal", "SourceSansPro-Regular.ttf"),
    "sans-italic": (SANS, "400", "italic", "SourceSansPro-It.ttf"),
    "sans-bold": (SANS, "600 700", "normal", "SourceSansPro-Semibold.ttf"),
    "maths": (MATHS, "400", "normal", "STIXTwoMath-Regular.ttf"),
    # A cited title needs Cyrillic. In a file of its own, only that page downloads it.
    "cyrillic": (MATHS, "400", "normal", "STIXTwoMath-Regular.ttf"),
}
FEATURES = ["ccmp", "kern", "liga", "mark", "ssty", "dtls", "flac"]
BASE_CHARACTERS = string.printable + "\N{NO-BREAK SPACE}‘’“”–—−×…←→"


def write_fonts(directory: Path, markup: str) -> str:
    """Write woff2 files that cover this HTML, and return the CSS that loads them.

    The CSS belongs in a file in `directory`. It defines `--serif`, `--sans` and `--maths`.
    """
    text = set(BASE_CHARACTERS + html.unescape(markup))
    cyrillic = set(re.findall("[\u0400-\u04ff]", "".join(text)))
    subsets = {"maths": _find_maths_characters(markup) - cyrillic, "cyrillic": cyrillic}
    directory.mkdir(parents=True, exist_ok=True)
    rules = []
    for name, (family, weight, style, file) in FACES.items():
        if subsets.get(name) == set():
            continue
        font = subset_font(_get_font_directory(family) / file, subsets.get(name, text - cyrillic))
        unicode_range = "unicode-range:U+400-4FF;" if name == "cyrillic" else ""
        (directory / f"{name}.woff2").write_bytes(font)
        rules.append(
            f'@font-face{{font-family:"{family}";font-weight:{weight};font-style:{style};'
            f"{unicode_range}"
            f'font-display:swap;src:url({name}.woff2?v={compute_hash(font)}) format("woff2")}}'
        )
    rules.append(
        f':root{{--serif:"{SERIF}","{MATHS}",Georgia,serif;'
        f'--sans:"{SANS}","{MATHS}",system-ui,sans-serif;--maths:"{MATHS}",math}}'
    )
    return "\n".join(rules) + "\n"


def _find_maths_characters(markup: str) -> set[str]:
    """Only the forms that are drawn: each also brings two script sizes, so this font is heavy."""
    markup = re.sub(r"<mi>(&#?\w+;|.)</mi>", lambda m: _to_math_italic(html.unescape(m[1])), markup)
    formulas = "".join(re.findall(r"<math\b.*?</math>", markup, flags=re.DOTALL))
    symbols = html.unescape(re.sub(r"<mtext\b.*?</mtext>|<[^>]*>", "", formulas))
    # This font is also the fallback for the symbols that the text fonts lack.
    fallbacks = set(html.unescape(markup)) - set(BASE_CHARACTERS)
    # A browser draws the radical and the stretched bars itself: they are not in the markup.
    return set(symbols + string.digits + " √‾") | fallbacks


def subset_font(source: Path, characters: set[str]) -> bytes:
    """Return the font as woff2, with only `characters`, and its copyright and licence notices."""
    key = compute_hash([compute_hash(source.read_bytes()), sorted(characters), FEATURES])
    cached = get_cache_directory() / "fonts" / f"{key}.woff2"
    if not cached.exists():
        from fontTools.subset import Options, Subsetter, load_font, save_font

        options = Options(flavor="woff2", hinting=False, layout_features=FEATURES)
        options.name_IDs += [13, 14]
        font = load_font(source, options)
        subsetter = Subsetter(options)
        subsetter.populate(unicodes=map(ord, characters))
        subsetter.subset(font)
        save_font(font, result := io.BytesIO(), options)
        write_file_atomically(cached, result.getvalue())
    return cached.read_bytes()


def _to_math_italic(character: str) -> str:
    """Return the character that a browser draws for this one when it stands alone in `<mi>`."""
    if irregular := {"h": "ℎ", "∂": "𝜕", "ϵ": "𝜖", "ϑ": "𝜗", "ϕ": "𝜙"}.get(character):
        return irregular
    name = re.sub(r"^(LATIN|GREEK) |LETTER ", "", unicodedata.name(character, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL ITALIC {name}")
    except KeyError:
        return character


def _get_font_directory(family: str) -> Path:
    package, subdirectory = PACKAGES[family]
    spec = find_spec(package)  # importing ziamath would load its whole typesetter
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    return Path(spec.origin).parent / subdirectory
