"""Rewrite the links that stay within the book, such as `08-sgd.md#signature?rate=1`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

# The first two alternatives consume code, in which `f[0](x)` is not a link.
_LINK = re.compile(
    r"```.*?```|`[^`]*`|(?<!!)\[(?P<text>(?:`[^`]*`|\[[^\[\]]*\]|[^\[\]`])+)\]"
    r"\((?:(?P<page>[\w-]+)(?:\.md)?)?(?:#(?P<anchor>[^?\s)]*)(?:\?(?P<query>[^\s)]*))?)?"
    r'(?:\s+"(?P<title>[^"]*)")?\)',
    re.DOTALL,
)


@dataclass(frozen=True)
class Link:
    """`page` is a file's stem, or "" for the same page. `query` is an explorer's setting."""

    text: str
    page: str
    anchor: str
    query: str
    title: str


def replace_links(markdown: str, format_link: Callable[[Link], str]) -> str:
    return _LINK.sub(
        lambda match: format_link(Link(**match.groupdict(""))) if match["text"] else match[0],
        markdown,
    )
