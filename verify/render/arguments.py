"""The written arguments of proofs/, as HTML for a reader who has only the report.

A statement's argument is the page of its name, down to the heading "In the program". Pages that those arguments cite,
and that no statement owns, make the appendix.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from verify.commands import registry
from verify.coq.sources import PROOFS
from verify.render.notation import as_html

_PROGRAM_HEADING = "\n## In the program\n"
_TOP_LEVEL = 4
_TITLE_TOKENS = 3  # a heading opens, has its text, and closes


def _underscore(state: StateInline, silent: bool) -> bool:
    """An underscore starts a subscript, and never emphasis."""
    if state.src[state.pos] != "_":
        return False
    if not silent:
        state.pending += "_"
    state.pos += 1
    return True


def _text(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return str(as_html(tokens[index].content))


def _display(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """An indented block is a displayed formula. It is text, so it wraps on a narrow page."""
    lines = [as_html(re.sub(" {2,}", "\u2003", line.strip())) for line in tokens[index].content.splitlines()]
    return f'<p class="display">{"<br>".join(lines)}</p>\n'


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.inline.ruler.before("emphasis", "underscore", _underscore)
    markdown.add_render_rule("text", _text)
    markdown.add_render_rule("code_block", _display)
    return markdown


def _tokens(page: str) -> list[Token]:
    text = (PROOFS / f"{page}.md").read_text(encoding="utf-8")
    return _markdown().parse(text.partition(_PROGRAM_HEADING)[0])


def _links(tokens: Sequence[Token]) -> Iterator[tuple[Token, str, str]]:
    """Each link, with the page and the section that it names. The page is empty if it is this one."""
    for token in tokens:
        for child in token.children or ():
            if child.type == "link_open":
                file, _, section = str(child.attrs["href"]).partition("#")
                yield child, file.removesuffix(".md"), section


def _anchor(page: str, section: str = "") -> str:
    return f"argument-{page}-{section}" if section else f"argument-{page}"


def _page_html(page: str, *, with_title: bool) -> Markup:
    tokens = _tokens(page)[0 if with_title else _TITLE_TOKENS :]
    shift = _TOP_LEVEL - (1 if with_title else 2)
    for index, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + shift, 6)}"
        if token.type == "heading_open":
            words = re.sub(r"[^\w -]", "", tokens[index + 1].content.lower())
            token.attrs["id"] = _anchor(page, words.replace(" ", "-"))
    for link, target, section in _links(tokens):
        link.attrs["href"] = f"#{_anchor(target or page, section)}"
    body = _markdown().renderer.render(tokens, _markdown().options, {})
    return Markup('<div class="argument" id="{}">\n{}</div>\n').format(_anchor(page), Markup(body))


def _statement_pages() -> list[str]:
    return [name for name in registry.names(registry.Group.STATEMENTS) if (PROOFS / f"{name}.md").is_file()]


def argument_html(statement_id: str) -> Markup:
    """Empty for a statement that has no page."""
    return _page_html(statement_id, with_title=False) if statement_id in _statement_pages() else Markup()


def appendix_html() -> Markup:
    pages = _statement_pages()
    owned = len(pages)
    for page in pages:  # the list grows, since a cited page may cite another
        for _, target, _ in _links(_tokens(page)):
            if target and target not in pages:
                pages.append(target)
    return Markup().join(_page_html(page, with_title=True) for page in pages[owned:])
