"""The values to which the examples in proofs/formal/ pin the definitions, for comparing with the Python code's."""

import re
from fractions import Fraction

from conftest import ROOT


def pinned(name):
    text = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "proofs" / "formal").glob("*Examples.v"))
    (statement,) = re.findall(rf"Example {name}\b(.*?)\.\s+Proof", text, re.DOTALL)
    literal = statement.rpartition("=")[2].partition(":>")[0]
    return Fraction(re.sub(r"%:?\w+|[\s()]", "", literal))
