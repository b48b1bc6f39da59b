"""The Coq files of proofs/formal/, and the list of what they claim.

What is read from their text only plans the work. A mistake here makes Coq fail, and can never make it accept.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from verify.errors import InputError
from verify.results import Extent, Role

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the proofs inside the package, and a checkout beside it.
PROOFS = _PACKAGE / "proofs" if (_PACKAGE / "proofs").is_dir() else _PACKAGE.parent / "proofs"
FOLDER = PROOFS / "formal"

LIBRARY = "Verify"
THEOREMS = "Theorems"
DISPLAYS = "Displays"
EXAMPLES = "Examples"  # the end of the name of each file of examples

_NAME = r"[A-Za-z][A-Za-z0-9_']*"
_DECLARATION = re.compile(rf"(?:Theorem|Lemma|Proposition|Corollary|Fact|Remark|Example) ({_NAME})(.*)")
_HEADER = re.compile(r"(From|Require|Import|Set|Unset|Open Scope|Local Open Scope) ")


@dataclass(frozen=True, kw_only=True)
class ListedClaim:
    """One table of claims.toml. `statement` is the id of a statement of the paper.

    `scope` gives the sizes and hypotheses, and `left_to_prose` the steps from the theorem to what the paper says.
    """

    statement: str
    theorem: str
    role: Role
    extent: Extent
    equations: tuple[int, ...]
    says: str
    scope: str
    left_to_prose: str = ""

    @property
    def full_scope(self) -> str:
        return f"{self.scope}; left to prose: {self.left_to_prose}" if self.left_to_prose else self.scope


def listed_claims() -> list[ListedClaim]:
    """None, in a copy of the package that lacks the proofs."""
    path = FOLDER / "claims.toml"
    if not path.exists():
        return []
    try:
        return list(_claims_in(path.read_text(encoding="utf-8")))
    except KeyError as error:
        raise InputError(f"{path}: the key {error} is missing") from None
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: {error}") from None


@lru_cache(maxsize=1)
def _claims_in(text: str) -> tuple[ListedClaim, ...]:
    """Every statement asks for the list, and parsing it takes longer than a small proof."""
    claims = []
    for table in tomllib.loads(text)["claim"]:
        if not re.fullmatch(_NAME, table["theorem"]):
            raise ValueError(f"{table['theorem']!r} is no name of a theorem")
        table["role"] = Role(table["role"])
        table["extent"] = Extent(table["extent"])
        table["equations"] = tuple(table.get("equations", ()))
        claims.append(ListedClaim(**table))
    return tuple(claims)


def _without_comments(text: str) -> str:
    """
    >>> _without_comments("a(* b (* c *) d *)e")
    'a e'
    """
    depth = 0
    kept = []
    for piece in re.split(r"(\(\*|\*\))", text):
        if piece == "(*":
            depth += 1
        elif piece == "*)" and depth:
            depth -= 1
            kept.append("" if depth else " ")
        elif not depth:
            kept.append(piece)
    return "".join(kept)


class Module:
    """One Coq file."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.sentences = [" ".join(part.split()) for part in re.split(r"\.(?:\s|$)", _without_comments(text))]

    @property
    def required(self) -> set[str]:
        """The words of its `Require` sentences, among which are the modules that it needs."""
        requiring = [sentence for sentence in self.sentences if re.match(r"(From \S+ )?Require ", sentence)]
        return set(re.findall(_NAME, " ".join(requiring)))

    @property
    def theorems(self) -> dict[str, str]:
        """Each theorem's name, and its statement as it is written."""
        return {match[1]: match[2] for match in map(_DECLARATION.match, self.sentences) if match}

    @property
    def header(self) -> list[str]:
        """The opening sentences, which set up the notation."""
        header = []
        for sentence in self.sentences:
            if not _HEADER.match(sentence):
                break
            header.append(sentence + ".")
        return header


def modules() -> dict[str, Module]:
    return {path.stem: Module(path.read_text(encoding="utf-8")) for path in sorted(FOLDER.glob("*.v"))}
