"""Asking Coq what a compiled theorem says and what it assumes, and reading the answers.

Each answer goes to a file of its own. A command that fails leaves its file empty, and that is never taken as a yes.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.coq.sources import LIBRARY

# The three axioms on which Coq's standard library builds the real numbers, and excluded middle.
ALLOWED_AXIOMS = (
    "Coq.Logic.Classical_Prop.classic",
    "Coq.Logic.FunctionalExtensionality.functional_extensionality_dep",
    "Coq.Reals.ClassicalDedekindReals.sig_forall_dec",
    "Coq.Reals.ClassicalDedekindReals.sig_not_dec",
)
# Coq prints the shortest name that finds an axiom, and an axiom of ours could have the same one.
_SHORT_NAMES = [axiom.split(".", dropped)[-1] for axiom in ALLOWED_AXIOMS for dropped in range(4)]


@dataclass(frozen=True)
class Assumptions:
    """`axioms` has the full names of the allowed ones, and `forbidden` everything else that Coq listed."""

    axioms: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()


def read_assumptions(printed: str, full_names: Mapping[str, str]) -> Assumptions | None:
    r"""From the output of `Print Assumptions`; None if there is none.

    >>> read_assumptions("Axioms:\nclassic\n  : P\nf is assumed to be guarded.", {"classic": "Verify.A.classic"})
    Assumptions(axioms=(), forbidden=('Verify.A.classic', 'f is assumed to be guarded'))
    """
    printed = re.sub(r"^Fetching opaque proofs from disk for \S+$", "", printed, flags=re.M)
    entries = [" ".join(entry.split()) for entry in re.split(r"\n(?=\S)", printed.strip())]
    if entries == ["Closed under the global context"]:
        return Assumptions()
    listed = []
    for entry in entries:
        if axiom := re.match(r"(\S+) : ", entry):
            listed.append(full_names.get(axiom[1], axiom[1]))
        elif entry not in ("Axioms:", ""):
            listed.append(entry.rstrip("."))
    if not listed:
        return None
    axioms = sorted(name for name in listed if name in ALLOWED_AXIOMS and name in full_names.values())
    return Assumptions(tuple(axioms), tuple(name for name in listed if name not in axioms))


@dataclass(frozen=True)
class Session:
    """One run of coqtop on a compiled `page`. It asks what each batch of its theorems assumes, taken together."""

    name: str
    page: str
    batches: Sequence[Sequence[str]]
    header: Sequence[str]

    def _full(self, theorem: str) -> str:
        return f"{LIBRARY}.{self.page}.{theorem}"

    def script(self) -> str:
        lines = [f"Require {LIBRARY}.{self.page}.", "Set Printing Width 100000.", "Set Printing Depth 100000."]
        for number, short in enumerate(_SHORT_NAMES):
            lines.append(f'Redirect "{self.name}-name-{number}" About {short}.')
        for number, batch in enumerate(self.batches):
            mentions = " ".join(f"let used_{n} := @{self._full(theorem)} in" for n, theorem in enumerate(batch))
            lines.append(f"Definition batch_{number} := {mentions} Coq.Init.Datatypes.tt.")
            lines.append(f'Redirect "{self.name}-batch-{number}" Print Assumptions Top.batch_{number}.')
        # The notation comes last, since an import changes which names are the shortest.
        lines += self.header
        for number, theorem in enumerate(self.theorems):
            lines.append(f'Redirect "{self.name}-type-{number}" Check @{self._full(theorem)}.')
        return "\n".join([*lines, ""])

    @property
    def theorems(self) -> list[str]:
        return [theorem for batch in self.batches for theorem in batch]

    def _answer(self, folder: Path, kind: str, number: int) -> str:
        path = folder / f"{self.name}-{kind}-{number}.out"
        return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""

    def assumptions(self, folder: Path) -> list[Assumptions | None]:
        """For each batch."""
        full_names = {}
        for number, short in enumerate(_SHORT_NAMES):
            if found := re.search(r"^Expands to:\s+Constant\s+(\S+)", self._answer(folder, "name", number), re.M):
                full_names[short] = found[1]
        return [read_assumptions(self._answer(folder, "batch", n), full_names) for n in range(len(self.batches))]

    def statements(self, folder: Path) -> dict[str, str]:
        """Each theorem that exists, with its statement as Coq prints it."""
        answers = {theorem: self._answer(folder, "type", n) for n, theorem in enumerate(self.theorems)}
        return {theorem: " ".join(text.partition(":")[2].split()) for theorem, text in answers.items() if text}
