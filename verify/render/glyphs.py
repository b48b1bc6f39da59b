"""Single characters as LaTeX, in ASCII, for the standard fonts with amsmath and amssymb."""

import re
import unicodedata

_GREEK = (
    "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau "
    "υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΦPhi ΨPsi ΩOmega ℓell"
)
_SIGNS = (
    "≤le ≥ge ≠ne ≈approx ≡equiv ∈in ∉notin ⊂subset ⊆subseteq ∩cap ∪cup ∧wedge ⊗otimes ⊙odot →to ↦mapsto ±pm ×times "
    "·cdot …dots ⋯cdots ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil Σsum ∏prod ∫int √surd ∞infty ∅varnothing "
    "∇nabla ∂partial ∼sim ≪ll ≫gg ∀forall ∃exists ∖setminus ′prime ‖Vert ∎blacksquare"
)
# The characters that occur only in mathematics.
MATHEMATICS = {
    **{entry[0]: f"\\{entry[1:]} " for entry in f"{_GREEK} {_SIGNS}".split()},
    **{letter: rf"\mathcal{{{unicodedata.normalize('NFKC', letter)}}}" for letter in "𝓜𝓛𝓓𝓝𝓧"},
    **{letter: rf"\mathbb{{{unicodedata.normalize('NFKC', letter)}}}" for letter in "ℝℂℕℤℚ𝔼"},
    **{sign: sign for sign in "=<>+|"},
    "−": "-",
    "″": r"\prime\prime ",
    "½": r"\tfrac12 ",
}
_IN_FORMULAS = MATHEMATICS | {sign: sign for sign in "()[]/!*.,;:-"} | {"{": r"\{", "}": r"\}"}
_IN_TEXT = {
    **{sign: f"\\{sign}" for sign in "#$%&_"},
    **{sign: rf"\({latex}\)" for sign, latex in MATHEMATICS.items()},
    "{": r"\(\{\)",
    "}": r"\(\}\)",
    "\\": r"\(\backslash\)",
    "^": r"\^{}",
    "~": r"\~{}",
    "[": "{[}",  # so that it cannot pass for an optional argument
    "]": "{]}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    '"': "''",
}
_TEXT_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0308": '"'}
_FORMULA_ACCENTS = {"\u0302": "hat", "\u0304": "bar"}


def is_mathematical(character: str) -> bool:
    return character in _IN_FORMULAS


def in_formula(character: str) -> str:
    """A sign, or a letter that may have an accent."""
    if character[-1] in _FORMULA_ACCENTS and len(character) == 2:
        return rf"\{_FORMULA_ACCENTS[character[1]]}{{{in_formula(character[0])}}}"
    if character.isascii() and character.isalnum():
        return character
    return _IN_FORMULAS.get(character) or rf"\text{{{in_text(character)}}}"


def _character_in_text(character: str) -> str:
    if character in _IN_TEXT:
        return _IN_TEXT[character]
    if character.isascii() and character.isprintable():
        return character
    base, *accents = list(unicodedata.normalize("NFD", character))
    if base.isascii() and len(accents) == 1 and accents[0] in _TEXT_ACCENTS:
        return f"\\{_TEXT_ACCENTS[accents[0]]}{{{base}}}"
    return f"(U+{ord(character):04X})"


def in_text(text: str) -> str:
    """A character that the standard fonts lack is named by its code point."""
    text = re.sub(r"\s+", " ", text)
    text = re.sub(r'(?<![^ (])"(?=\S)', "“", text)
    return "".join(map(_character_in_text, text))
