"""A displayed formula as MathML that can break across lines.

Browsers never break one `math` element, so a formula becomes a row of them. They are grouped into clauses, which end
at a wide space or before a relation outside all brackets, and a clause breaks only if it is wider than the line.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, tostring

from latex2mathml.converter import convert
from markupsafe import Markup

_RELATIONS = set("=≠<>≤≥⊂⊆⇒⟹⇔⟺→≈")
_OPERATIONS = set("+−-·⋅×")
_PUNCTUATION = set(",:;")
_OPENING, _CLOSING = set("([{⟨"), set(")]}⟩")
_ATTRIBUTES = {
    **{bar: {"lspace": "0", "rspace": "0"} for bar in "|‖∥/"},
    **{product: {"largeop": "false"} for product in "⊗⊙"},
    ":": {"lspace": "0.28em", "rspace": "0.28em"},
}
# With more characters than this, a pair of brackets gives up its height so that a line can break inside it.
_LONGEST_BRACKET = 22


def displayed(latex: str) -> Markup:
    """latex2mathml escapes nothing, so it gets this project's own formulas only."""
    parts = re.split(r"\\q?quad", latex.replace(r"\text{if}\quad", r"\text{if}\ "))
    return Markup(" ").join(Markup('<span class="part">{}</span>').format(_part(part)) for part in parts)


def _part(latex: str) -> Markup:
    mathml = convert(latex.replace("^*", "^{∗}"), display="block")
    (row,) = fromstring(re.sub(r' xmlns="[^"]*"', "", mathml))
    for symbol in row.iter():
        _as_in_print(symbol)
    clauses = ("".join(map(_math, pieces)) for pieces in _clauses(list(_symbols(row))))
    return Markup("".join(f'<span class="clause">{clause}</span>' for clause in clauses))


def _as_in_print(symbol: Element) -> None:
    """Browsers' own spacing differs from TeX's, and from each other's. Greek capitals stand upright."""
    if symbol.tag == "mi" and symbol.text == ":":
        symbol.tag = "mo"
    if symbol.tag == "mo":
        symbol.attrib |= _ATTRIBUTES.get(symbol.text or "", {})
    if symbol.tag == "mi" and re.fullmatch("[Α-Ω]", symbol.text or ""):
        symbol.set("mathvariant", "normal")


def _symbols(row: Element) -> Iterator[Element]:
    for child in row:
        if child.tag == "mrow" and len("".join(child.itertext())) > _LONGEST_BRACKET:
            for bracket in child.findall("mo[@fence]"):
                bracket.set("stretchy", "false")
            yield from _symbols(child)
        else:
            yield child


def _clauses(symbols: list[Element]) -> list[list[list[Element]]]:
    """Each clause is a list of pieces, and each piece a list of symbols that stay on one line."""
    clauses: list[list[list[Element]]] = [[[]]]
    depth = 0
    previous = ""
    for symbol in symbols:
        text = symbol.text or ""
        has_left_side = bool(clauses[-1][-1]) and previous not in _RELATIONS | _OPENING | _PUNCTUATION
        if has_left_side and text in _RELATIONS | _OPERATIONS:
            # At the start of a piece a sign would be spaced as in "−1".
            symbol.set("form", "infix")
            if text in _RELATIONS and depth == 0:
                clauses.append([])
            clauses[-1].append([])
        elif text == "−":
            symbol.set("form", "prefix")
        elif previous in _PUNCTUATION or symbol.tag == "mtext" or (previous in _CLOSING and text in _OPENING):
            clauses[-1].append([])
        clauses[-1][-1].append(symbol)
        depth += (text in _OPENING) - (text in _CLOSING)
        previous = text
    return clauses


def _math(symbols: list[Element]) -> str:
    inside = "".join(tostring(symbol, encoding="unicode") for symbol in symbols)
    # The empty rows keep a lone operator's spacing, and a last one from being read as postfix.
    return f'<math displaystyle="true"><mrow></mrow>{inside}<mrow></mrow></math>' if inside else ""
