"""The formats in which the errata go to the paper's author."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from verify.errors import InputError
from verify.results import Result
from verify.runtime import files


class Letter(NamedTuple):
    format: str
    kind: files.Kind

    def write(self, results: Sequence[Result]) -> str:
        """The writers are slow to import, and the command line imports this module on every run."""
        from verify.render import latex, markdown

        return latex.errata_letter(results) if self.format == "latex" else markdown.errata_page(results)


def choose(format: str | None, out: files.PathLike | None) -> Letter:
    """Without a format, the file's name decides."""
    kinds = {"markdown": files.ERRATA, "latex": files.LETTER}
    if format is None:
        format = "latex" if Path(out or "").suffix.lower() in files.LETTER.suffixes else "markdown"
    if format not in kinds:
        raise InputError("--format: must be markdown or latex")
    return Letter(format, kinds[format])
