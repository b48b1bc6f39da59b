"""Theorem 2.2: the training data determine a polynomial network of width at most r. See proofs/thm_2_1.md."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify.maths import measurement, tensors
from verify.results import Finding, Role
from verify.statements.declaring.claims import Comparison, Statement, compare
from verify.statements.declaring.generic import GenericOptions, RandomDesign, random_designs

STATEMENT = paper = Statement(
    id="thm_2_2",
    title="Theorem 2.2",
    says="With as many samples, the teacher is the only network of width at most r that fits.",
    latex=r"\mathbb{P}\left[\forall f^*\in S_r:\{f\in S_r:f(X_i)=Y_i\ \forall i\}=\{f^*\}\right]=1",
    uses=("sec_1_1", "prop_3_1"),
    request=GenericOptions,
    settings=random_designs,
    certifies=True,
)


@paper.decided("The teacher is the only function in S_r that fits the data.", role=Role.RESULT)
def unique_network(at: RandomDesign) -> Finding:
    return at.identifies()


@unique_network.misprinted(
    "Theorem 2.2",
    printed="the set is of the f with Y_i = f*(X_i)",
    corrected="it is of the f with Y_i = f(X_i)",
    effect="The printed condition does not mention f, so it holds for every network. The proof uses the right one.",
    latex=(r"\{f\in S_r:Y_i=f^*(X_i)\}", r"\{f\in S_r:Y_i=f(X_i)\}"),
)
def every_network_is_in_the_printed_set() -> Comparison:
    teacher = tensors.network(1, [(1, (1,))])
    other = tensors.network(1, [(2, (1,))])
    x = (1,)
    label = teacher.tensor().measure(x)
    printed_set = [f for f in (teacher, other) if label == teacher(x)]
    return compare(printed_set == [teacher], teacher=teacher.to_json(), also_in_the_set=other.to_json(), x=x)


@paper.proved(
    "Two networks are one function exactly when they are one tensor.", "every d ≤ 4 and ℓ ≤ 4", takes_instance=False
)
def functions_are_tensors() -> Iterator[Comparison]:
    for dim, order in product(range(1, 5), repeat=2):
        points = measurement.design_of(tensors.exponents(dim, order), dim)
        yield compare(measurement.measurement_rank(points, order).rank == tensors.entry_count(dim, order), dim=dim)
