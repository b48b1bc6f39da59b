"""Sentences in the plain notation, such as "N_α ≥ 2^(−d)", typeset as HTML or as LaTeX.

One parser finds the formulas of a sentence. All else is text and is escaped, so a name such as `my_file.csv` stays as
it is, and nothing in a sentence can become a tag or a command.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby

from markupsafe import Markup, escape

from verify.render import glyphs


class Kind(Enum):
    TEXT = auto()
    SPACE = auto()
    VARIABLE = auto()
    NUMBER = auto()
    FUNCTION = auto()
    SYMBOL = auto()
    SUBSCRIPT = auto()
    SUPERSCRIPT = auto()


@dataclass(frozen=True)
class Atom:
    """A script has `inside` in place of `text`."""

    kind: Kind
    text: str = ""
    inside: tuple["Atom", ...] = ()


Formula = tuple[Atom, ...]

_SCRIPTS = {"_": Kind.SUBSCRIPT, "^": Kind.SUPERSCRIPT}
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵀ", "0123456789−+T"))
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789"))
_FUNCTIONS = {"cos", "cosh", "deg", "det", "diag", "dim", "erf", "exp", "gcd", "inf", "ker", "lim", "log", "max", "min"}
_FUNCTIONS |= {"ln", "rank", "sin", "sup"}
_ALSO_WORDS = {"a", "A", "I", "dim", "rank"}
_SHORT_WORDS = {"an", "as", "at", "be", "by", "if", "in", "is", "it", "no", "of", "on", "or", "so", "to"}
_OPERATORS = set("=<>+−·×/≤≥≠≈≡∈∉⊂⊆∩∪∧⊗⊙→↦±")
_LARGE_OPERATORS = set("Σ∏∫")
_OPENING = "([{⟨⌊⌈"
_CLOSING = ")]}⟩⌋⌉"
_DEEPEST_SCRIPT = 8

_LETTER = "A-Za-zα-ωℓΓΔΘΛΞΠΦΨΩ𝓜𝓛𝓓𝓝𝓧"
_TOKEN = re.compile(
    rf"(?P<SPACE>\s+)|(?P<NUMBER>[0-9]{{1,3}}(?:,[0-9]{{3}})+(?![0-9])|[0-9]+(?:\.[0-9]+)?)"
    rf"|(?P<VARIABLE>[{_LETTER}][\u0302\u0304])|(?P<TEXT>[A-Za-zÀ-ÖØ-öø-ž]+)|(?P<GREEK>[{_LETTER}])"
    rf"|(?P<SUPERSCRIPT>[{''.join(_RAISED)}]+)|(?P<SUBSCRIPT>[{''.join(_LOWERED)}]+)|(?P<SYMBOL>.)",
    re.DOTALL,
)
# Without brackets a script is short, as in K_ij, v_2r, r^−0.01, X^⊗ℓ and P_α′.
_SHORT_SCRIPT = re.compile(
    rf"⊗?[−-]?(?:[0-9]+(?:\.[0-9]+)?[{_LETTER}]?|[{_LETTER}]{{1,2}}|[∞*])′*(?![A-Za-z0-9]|\.[a-z]{{2}})"
)
# Paths, file names, options, names with an underscore, abbreviations, citations, and the labels (a) to (c).
_VERBATIM = re.compile(
    r"(?<![^\s(])(?:--[a-z]\S*|\S*\\\S*|[\w./-]*[A-Za-z]{2}(?<!rank)(?<!max)(?<!min)(?<!sup)(?<!inf)(?<!log)_\w\S*"
    r"|[\w./-]*\w\.[a-z]{2,4}\b|[A-Za-z]_[a-z]{3,}\w*|(?:[a-z]\.){2,}|\([abc]\)(?![^\s.,;:])|</?[A-Za-z][^<>\s]*>\S*"
    r"|\[[A-Z][A-Za-z]+\+?[0-9]{2}[a-z]?\b\]?)"
)
_VOWEL = re.compile("[aeiouy]", re.IGNORECASE)
_WORD_ENDING = re.compile(r"-[A-Za-z]{2,}|['’]s\b")


def _closing_bracket(text: str, start: int) -> int | None:
    if text[start : start + 1] not in ("(", "{"):
        return None
    depth = 0
    for position in range(start, len(text)):
        depth += (text[position] in "({") - (text[position] in ")}")
        if depth == 0:
            return position
    return None


def _script(text: str, start: int) -> tuple[str, int] | None:
    """What is raised or lowered from `start` on, and where that ends."""
    if (end := _closing_bracket(text, start)) is not None:
        return text[start + 1 : end], end + 1
    if text.startswith("⊗", start) and (end := _closing_bracket(text, start + 1)) is not None:
        return text[start : end + 1], end + 1
    short = _SHORT_SCRIPT.match(text, start)
    return (short[0], short.end()) if short else None


def _takes_a_script(atom: Atom) -> bool:
    if atom.kind is Kind.TEXT:
        return len(atom.text) <= 2 or atom.text in _FUNCTIONS
    if atom.kind is Kind.SYMBOL:
        return atom.text in {*_CLOSING, *_LARGE_OPERATORS, *"|‖!ℝℂℕℤℚ𝔼"}
    return atom.kind is not Kind.SPACE


def _next_atom(text: str, start: int, previous: Atom | None, depth: int) -> tuple[Atom, int]:
    if depth == 0 and (verbatim := _VERBATIM.match(text, start) or _WORD_ENDING.match(text, start)):
        return Atom(Kind.TEXT, verbatim[0]), verbatim.end()
    mark = text[start]
    if previous is not None and _takes_a_script(previous) and depth < _DEEPEST_SCRIPT:
        if mark in _SCRIPTS and (script := _script(text, start + 1)):
            return Atom(_SCRIPTS[mark], inside=_as_formula(_atoms(script[0], depth + 1))), script[1]
        if mark in "′″*":
            return Atom(Kind.SUPERSCRIPT, inside=(Atom(Kind.SYMBOL, mark),)), start + 1
    token = next(_TOKEN.finditer(text, start))
    kind = Kind.__members__.get(token.lastgroup or "", Kind.VARIABLE)
    if kind in _SCRIPTS.values():
        level = "".join((_RAISED | _LOWERED)[character] for character in token[0])
        return Atom(kind, inside=_as_formula(_atoms(level, depth + 1))), token.end()
    return Atom(kind, token[0]), token.end()


def _atoms(text: str, depth: int = 0) -> list[Atom]:
    """Runs of Latin letters are still text here: only their neighbours tell whether they are variables."""
    atoms: list[Atom] = []
    position = 0
    while position < len(text):
        atom, position = _next_atom(text, position, atoms[-1] if atoms else None, depth)
        atoms.append(atom)
    return atoms


def _is_product(letters: str) -> bool:
    """Such as rd or Crd."""
    is_short = len(letters) <= 2 and letters.lower() not in _SHORT_WORDS
    return letters.isascii() and letters.isalpha() and (is_short or not _VOWEL.search(letters))


def _as_formula(atoms: Sequence[Atom]) -> Formula:
    formula: list[Atom] = []
    for atom in atoms:
        if atom.kind is Kind.TEXT and atom.text in _FUNCTIONS:
            formula.append(Atom(Kind.FUNCTION, atom.text))
        elif atom.kind is Kind.TEXT and _is_product(atom.text):
            formula += [Atom(Kind.VARIABLE, letter) for letter in atom.text]
        else:
            formula.append(atom)
    return tuple(formula)


def _is_mathematical(chunk: Sequence[Atom]) -> bool:
    """Whether a stretch between two spaces is mathematics, whatever stands beside it."""
    letters = [atom.text for atom in chunk if atom.kind is Kind.TEXT]
    signs = [atom.text for atom in chunk if atom.kind is Kind.SYMBOL]
    if any(atom.kind is Kind.VARIABLE or atom.inside for atom in chunk):
        return True
    if any(sign in glyphs.MATHEMATICS for sign in signs):
        return True
    if not letters or not all(word in _FUNCTIONS or _is_product(word) or word[0] in "-'’" for word in letters):
        return False
    has_number = any(atom.kind is Kind.NUMBER for atom in chunk)
    is_letter = (len(letters[0]) == 1 or letters[0] in _FUNCTIONS) and letters[0] not in _ALSO_WORDS
    is_pair = len(letters[0]) == 2 and not letters[0].isupper() and not _VOWEL.search(letters[0])  # rd, but not CP
    return has_number or is_letter or (is_pair and letters[0][0].isalpha()) or "/" in signs or "!" in signs


def _could_be_mathematical(chunk: Sequence[Atom]) -> bool:
    return all(atom.kind is not Kind.TEXT or _is_product(atom.text) for atom in chunk)


def _binds(atom: Atom) -> bool:
    """Whether it needs an operand beside it."""
    return atom.text in _OPERATORS | _LARGE_OPERATORS | (_FUNCTIONS - _ALSO_WORDS)


def _goes_on(formula: Sequence[Atom], chunk: Sequence[Atom]) -> bool:
    """Whether a formula takes in the next chunk: as an operand, or as the next number of a list."""
    return _binds(formula[-1]) or (formula[-1].text == "," and chunk[0].kind is Kind.NUMBER)


def _marked_atoms(text: str) -> list[tuple[bool, Atom]]:
    """Each atom, and whether it belongs to a formula."""
    chunks = [list(run) for _, run in groupby(_atoms(text), key=lambda atom: atom.kind is Kind.SPACE)]
    inside = [_is_mathematical(chunk) for chunk in chunks]
    for index, chunk in enumerate(chunks):
        if chunk[0].kind is not Kind.SPACE and _could_be_mathematical(chunk):
            follows = index >= 2 and inside[index - 2] and _goes_on(chunks[index - 2], chunk)
            leads = index + 2 < len(chunks) and len(chunks[index + 2]) == 1 and chunks[index + 2][0].text in _OPERATORS
            inside[index] = inside[index] or follows or leads
    for index in range(1, len(chunks) - 1):
        if chunks[index][0].kind is Kind.SPACE:
            inside[index] = inside[index - 1] and inside[index + 1]
    return [
        (is_inside and atom.kind is not Kind.TEXT, atom)
        for is_inside, chunk in zip(inside, chunks)
        for atom in (_as_formula(chunk) if is_inside else chunk)
    ]


def parse(text: str) -> list[str | Formula]:
    """A sentence as its text and its formulas, in order. The sentence's own punctuation is text."""
    marked = _marked_atoms(text)
    depth = 0
    for index, (is_inside, atom) in enumerate(marked):
        if not is_inside:
            depth = 0
        elif atom.kind is Kind.SYMBOL:
            depth = max(0, depth + (atom.text in _OPENING) - (atom.text in _CLOSING))
        is_punctuation = atom.kind is Kind.SYMBOL and atom.text in ".,;:" and depth == 0
        is_foreign = atom.kind is Kind.SYMBOL and not glyphs.is_mathematical(atom.text)
        is_loose = atom.kind is Kind.SPACE and (index == 0 or not marked[index - 1][0])
        if is_punctuation or is_foreign or is_loose:
            marked[index] = (False, atom)
    parts: list[str | Formula] = []
    for is_inside, run in groupby(marked, key=lambda pair: pair[0]):
        atoms = tuple(atom for _, atom in run)
        parts.append(atoms if is_inside else "".join(atom.text for atom in atoms))
    return parts


def _atom_html(atom: Atom) -> str:
    inside = "".join(map(_atom_html, atom.inside))
    if atom.kind is Kind.SUPERSCRIPT and inside in ("′", "″"):
        return f'<span style="margin-left:.15em">{inside}</span>'  # or it vanishes in the overhang of an italic T
    if atom.kind is Kind.SUPERSCRIPT:
        return inside if inside == "*" else f"<sup>{inside}</sup>"
    if atom.kind is Kind.SUBSCRIPT:
        return f"<sub>{inside}</sub>"
    if atom.kind is Kind.VARIABLE and re.match("[A-Za-zα-ω]", atom.text):
        return f"<var>{atom.text}</var>"
    return str(escape(atom.text))


def as_html(text: str) -> Markup:
    """
    >>> print(as_html("so 2^(−d) < 1"))
    so 2<sup>−<var>d</var></sup> &lt; 1
    """
    parts = [escape(part) if isinstance(part, str) else "".join(map(_atom_html, part)) for part in parse(text)]
    return Markup("".join(parts).replace("</var><var>", ""))


def _atom_latex(atom: Atom, before: Atom, after: Atom) -> str:
    match atom.kind:
        case Kind.SUBSCRIPT:
            return f"_{{{_formula_latex(atom.inside)}}}"
        case Kind.SUPERSCRIPT:
            return f"^{{{_formula_latex(atom.inside)}}}"
        case Kind.FUNCTION:
            return rf"\operatorname{{{atom.text}}}"
        case Kind.NUMBER:
            return atom.text.replace(",", "{,}")
        case Kind.SPACE if before.text == ",":
            return r"\allowbreak "
        case Kind.SPACE:
            return "" if _binds(before) or _binds(after) else r"\ "
        case Kind.VARIABLE if atom.text in ("E", "P") and after.text in ("[", "⟨"):
            return rf"\mathbb{{{atom.text}}}"
        case Kind.VARIABLE | Kind.SYMBOL:
            return glyphs.in_formula(atom.text)
    return rf"\text{{{glyphs.in_text(atom.text)}}}"


def _formula_latex(formula: Formula) -> str:
    padded = (Atom(Kind.TEXT), *formula, Atom(Kind.TEXT))
    written = ""
    scripts: set[Kind] = set()
    for before, atom, after in zip(padded, formula, padded[2:]):
        if atom.kind in scripts:  # TeX allows a base one script of each kind
            written += "{}"
            scripts = set()
        scripts = scripts | {atom.kind} if atom.kind in _SCRIPTS.values() else set()
        written += _atom_latex(atom, before, after)
    return written


def as_latex(text: str) -> str:
    r"""ASCII that needs only amsmath and amssymb.

    >>> print(as_latex("so 2^(−d) < 1, at 5%"))
    so \(2^{-d}<1\), at 5\%
    """
    parts = parse(unicodedata.normalize("NFC", text))
    return "".join(glyphs.in_text(part) if isinstance(part, str) else rf"\({_formula_latex(part)}\)" for part in parts)
