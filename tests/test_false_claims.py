"""Every claim of every statement must be able to fail.

It must fail under some break of what it uses (see breaks.py), which a claim that compares nothing never does. And each
of its comparisons must count: it is rewritten from its source, with one side of an equality nudged or an inequality
turned round. A claim that reaches its own verdict is given a false instance from `FALSE_VERSIONS` instead.
"""

import ast
import copy
import dataclasses
import inspect
import re
import textwrap
from functools import cache

import numpy as np
import pytest
from breaks import evaluate, failing_break, has_failed
from false_versions import FALSE_VERSIONS

from verify import exact, statements
from verify.audit import paper
from verify.errors import InternalError
from verify.exact.balls import LogSum
from verify.maths import laws, packing, tensors
from verify.results import Cause, Finding, Role, Verdict
from verify.statements.declaring.claims import Comparison, DeclaredClaim, compare
from verify.statements.declaring.shapes import Shape

FAILED = (Verdict.REFUTED, Verdict.UNDECIDED)
TURNED = {ast.Lt: ast.Gt, ast.LtE: ast.Gt, ast.Gt: ast.Lt, ast.GtE: ast.Lt, ast.NotEq: ast.Eq, ast.In: ast.NotIn}
TURNED |= {ast.Is: ast.IsNot, ast.IsNot: ast.Is}
CLAIMS = [(s.id, claim.id) for s in statements.all_statements() for claim in s.claims if claim.verdict != "assumed"]
# The options that a claim needs, if it is not made by default.
OPTIONS = {
    ("prop_4_7", "constant"): {"law": "normal", "dim": 3, "order": 3, "constant": "6"},
    ("prop_4_7", "sharp_formula"): {"law": "uniform", "dim": "all", "order": 3},
}


def nudge(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, list | tuple):
        return type(value)([nudge(value[0]), *value[1:]] if value else [0])
    if isinstance(value, dict):
        return value | {key: nudge(value[key]) for key in list(value)[:1]} if value else {0: 1}
    if isinstance(value, LogSum):
        return value + LogSum.of({2: 1})
    if isinstance(value, set):
        return value | {None}
    if isinstance(value, str):
        return value + "?"
    if dataclasses.is_dataclass(value):
        last = dataclasses.fields(value)[-1].name
        return dataclasses.replace(value, **{last: nudge(getattr(value, last))})
    return value + 1


def nudged(node):
    return ast.Call(ast.Name("nudge", ast.Load()), [node], [])


def false_versions_of(condition):
    """One altered copy of the condition for each comparison in it."""
    if isinstance(condition, ast.BoolOp):
        for index, part in enumerate(condition.values):
            for false in false_versions_of(part):
                yield ast.BoolOp(condition.op, [*condition.values[:index], false, *condition.values[index + 1 :]])
    elif isinstance(condition, ast.Compare):
        for index, operator in enumerate(condition.ops):
            false = copy.deepcopy(condition)
            if isinstance(operator, ast.Eq):
                false.comparators[index] = nudged(false.comparators[index])
            else:
                false.ops[index] = TURNED[type(operator)]()
            yield false
    elif isinstance(condition, ast.Call) and getattr(condition.func, "attr", "") in ("equal", "at_most", "less"):
        left, right, *rest = condition.args
        sides = [left, nudged(right)] if condition.func.attr == "equal" else [nudged(right), left]
        yield ast.Call(condition.func, [*sides, *rest], condition.keywords)
    else:
        yield ast.UnaryOp(ast.Not(), condition)


def falsified(function):
    tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    tree.body[0].decorator_list = []
    for call in [
        node for node in ast.walk(tree) if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "compare"
    ]:
        true = call.args[0]
        for false in false_versions_of(true):
            call.args[0], scope = false, function.__globals__ | {"nudge": nudge}
            exec("from __future__ import annotations\n" + ast.unparse(tree), scope)
            yield ast.unparse(false), scope[function.__name__]
        call.args[0] = true


@cache
def default_settings(name):
    return statements.find_statement(name).settings(paper.default_job(name).request)


def settings_for(name, **options):
    statement = statements.find_statement(name)
    return statement.settings(statement.command.read_request(options))


def find_claim(name, claim_id):
    (claim,) = (claim for claim in statements.find_statement(name).claims if claim.id == claim_id)
    return claim


@pytest.mark.parametrize(("name", "claim_id"), CLAIMS)
def test_a_claim_fails_under_some_break(name, claim_id):
    claim = find_claim(name, claim_id)
    settings = settings_for(name, **OPTIONS.get((name, claim_id), {}))
    # One instance is enough, and quicker than all.
    assert any(failing_break(claim, [setting]) for setting in settings), "nothing that this claim uses can make it fail"


@pytest.mark.parametrize(("name", "claim_id"), CLAIMS)
def test_a_false_version_is_caught(name, claim_id, monkeypatch):
    claim = find_claim(name, claim_id)
    if claim.verdict is None:
        options = FALSE_VERSIONS[name, claim_id](monkeypatch)
        assert claim.run(settings_for(name, **options)).verdict in FAILED
        return
    assert claim.run(default_settings(name)).verdict is claim.verdict
    versions = list(falsified(claim.evaluate))
    assert versions
    for text, function in versions:
        assert dataclasses.replace(claim, evaluate=function).run(default_settings(name)).verdict in FAILED, text


def always_true(at):
    yield compare(True)


def true_beside_real_work(at):
    for alpha in tensors.exponents(at.dim, at.order):
        yield compare(True, count=tensors.multinomial(alpha))


def a_value_against_itself(at):
    x = tensors.entry_count(at.dim, at.order)
    yield compare(x == x)


def one_route_twice(at):
    yield compare(tensors.entry_count(at.dim, at.order) == tensors.entry_count(at.dim, at.order))


def a_number_against_itself(at):
    yield compare(exact.balls.at_most(at.dim, at.dim))


def an_expression_against_itself(at):
    x = exact.symbolic.positive("x")
    yield compare(exact.symbolic.equal((x + 1) ** 2, (x + 1) ** 2) and exact.symbolic.at_most(x, x))


def only_crashes(at):
    yield compare(True, share=1 / (at.dim - 1))


def a_verdict_on_a_number_against_itself(at):
    samples = most = tensors.entry_count(at.dim, at.order)
    return Finding(Verdict.PROVED if samples <= most else Verdict.UNDECIDED, "")


def two_routes(at):
    yield compare(len(tensors.exponents(at.dim, at.order)) == tensors.entry_count(at.dim, at.order))


def an_identity(at):
    x = exact.symbolic.real("x")
    yield compare(exact.symbolic.equal((x + 1) ** 2, x**2 + 2 * x + 1))


def break_that_fails(function):
    verdict = Verdict.CHECKED if inspect.isgeneratorfunction(function) else None
    claim = DeclaredClaim(id="c", role=Role.STEP, says="", scope="", verdict=verdict, evaluate=function)
    return failing_break(claim, [Shape(dim=3, order=2, seed=0)])


@pytest.mark.parametrize(
    "function",
    [
        always_true,
        true_beside_real_work,
        a_value_against_itself,
        one_route_twice,
        a_number_against_itself,
        an_expression_against_itself,
        only_crashes,
        a_verdict_on_a_number_against_itself,
    ],
)
def test_a_claim_that_cannot_fail_is_caught(function):
    assert break_that_fails(function) is None


def test_a_claim_that_can_fail_is_not():
    assert break_that_fails(two_routes) == "verify.maths.tensors.entry_count: one more"
    assert break_that_fails(an_identity) == "x differs between the sides"


@pytest.mark.parametrize("claim_id", ["lower_bound", "no_loss_in_the_exponent"])
def test_fanos_inequality_rejects_one_sample_too_many(claim_id, monkeypatch):
    too_few_samples = packing.fano.too_few_samples
    monkeypatch.setattr(packing.fano, "too_few_samples", lambda *arguments: too_few_samples(*arguments) + 1)
    finding = evaluate(find_claim("thm_2_5", claim_id), settings_for("thm_2_5"))
    assert (finding.verdict, finding.cause) == (Verdict.UNDECIDED, Cause.OUT_OF_REACH)


@pytest.mark.parametrize(
    ("claim_id", "overstated"), [("lower_bound", "log_packing_size"), ("no_loss_in_the_exponent", "log_split_size")]
)
def test_fanos_inequality_rejects_an_overstated_packing(claim_id, overstated, monkeypatch):
    log_size = getattr(packing.fano, overstated)
    monkeypatch.setattr(packing.fano, overstated, lambda *sizes: log_size(*sizes) * 101 / 100)
    assert has_failed(evaluate(find_claim("thm_2_5", claim_id), settings_for("thm_2_5")))


def test_fanos_inequality_is_confirmed_beyond_the_precision_of_floats():
    settings = settings_for("thm_2_5", dim=10**9, rank=10**30)
    for claim_id in ("lower_bound", "no_loss_in_the_exponent"):
        assert evaluate(find_claim("thm_2_5", claim_id), settings).verdict is Verdict.PROVED


def test_part_b_rejects_a_risk_that_is_too_small(monkeypatch):
    monkeypatch.setattr(laws, "second_moment", lambda *_: exact.fmpq(1, 10**9))
    assert has_failed(evaluate(find_claim("thm_2_3", "part_b"), settings_for("thm_2_3", dim=3, order=2)))


@pytest.mark.parametrize("size", [4, 2**30])
def test_size_rejects_a_code_that_is_too_small_or_cannot_exist(size, monkeypatch):
    monkeypatch.setattr(packing, "lemma_size", lambda *_: size)
    assert has_failed(evaluate(find_claim("prop_2_4", "size"), settings_for("prop_2_4", dim=24, order=101, rank=3)))


def test_norm_rejects_a_code_of_nearly_parallel_vectors():
    (at,) = settings_for("prop_2_4", dim=48, order=3, rank=2)
    at.code = 1 - 2 * np.eye(48, dtype=np.int8)
    assert has_failed(evaluate(find_claim("prop_2_4", "norm"), [at]))


def test_integrality_rejects_vectors_that_are_not_signs():
    (at,) = settings_for("prop_2_4", dim=48, order=3, rank=2)
    at.code[0, 0] = 0
    assert has_failed(evaluate(find_claim("prop_2_4", "integrality"), [at]))


def test_no_sentence_names_an_option_or_a_key():
    for name, claim_id in CLAIMS:
        claim = find_claim(name, claim_id)
        assert not re.search(r"--[a-z]|\b[a-z]{3,}_[a-z]{3,}", claim.says + " " + claim.scope), (name, claim_id)


def test_a_checked_scope_counts_comparisons():
    claim = general_claim([compare(True), compare(True)], verdict=Verdict.CHECKED, scope="a sample")
    assert claim.run([]).scope == "2 comparisons: a sample"


def general_claim(comparisons, **details):
    fields = {"id": "c", "role": Role.STEP, "says": "", "scope": "", "verdict": Verdict.PROVED, "takes_instance": False}
    return DeclaredClaim(evaluate=lambda: comparisons, **fields | details)


def test_no_instance_is_an_error():
    with pytest.raises(InternalError, match="no instance"):
        general_claim([]).run([])


def test_a_failed_proof_or_an_open_comparison_is_undecided():
    assert general_claim([Comparison(False, {})], can_refute=False).run([]).verdict == "undecided"
    assert general_claim([Comparison(True, {}), Comparison(None, {})]).run([]).verdict == "undecided"
    assert general_claim([Comparison(False, {"x": 1})]).run([]).witness == {"x": 1}
