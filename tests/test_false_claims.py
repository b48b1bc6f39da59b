"""Every claim of every statement is made false, in each comparison that it makes, and must then fail.

A claim that yields cases is rewritten from its source: one side of an equality is nudged, or an inequality is turned
round. A claim that reaches its own verdict is given a false instance in `FALSE_VERSIONS`.
"""

import ast
import copy
import dataclasses
import inspect
import textwrap
from functools import cache

import pytest
from false_versions import FALSE_VERSIONS

from verify import statements
from verify.audit import paper
from verify.errors import InternalError
from verify.exact.balls import LogSum
from verify.results import Role, Verdict
from verify.statements.declaring.claims import Comparison, DeclaredClaim

FAILED = (Verdict.REFUTED, Verdict.UNDECIDED)
TURNED = {ast.Lt: ast.Gt, ast.LtE: ast.Gt, ast.Gt: ast.Lt, ast.GtE: ast.Lt, ast.NotEq: ast.Eq, ast.In: ast.NotIn}
CHECKS = [(s.id, check.id) for s in statements.all_statements() for check in s.claims if check.verdict != "assumed"]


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


@pytest.mark.parametrize(("name", "claim"), CHECKS)
def test_a_false_version_is_caught(name, claim, monkeypatch):
    statement = statements.find_statement(name)
    (check,) = (check for check in statement.claims if check.id == claim)
    if check.verdict is None:
        request = statement.command.read_request(FALSE_VERSIONS[name, claim](monkeypatch))
        assert check.run(statement.settings(request)).verdict in FAILED
        return
    assert check.run(default_settings(name)).verdict is check.verdict
    versions = list(falsified(check.evaluate))
    assert versions
    for text, function in versions:
        assert dataclasses.replace(check, evaluate=function).run(default_settings(name)).verdict in FAILED, text


def general_check(cases, **details):
    fields = {"id": "c", "role": Role.STEP, "says": "", "scope": "", "verdict": Verdict.PROVED, "general": True}
    return DeclaredClaim(evaluate=lambda: cases, **fields | details)


def test_no_instance_is_an_error():
    with pytest.raises(InternalError, match="no instance"):
        general_check([]).run([])


def test_a_failed_proof_or_an_open_comparison_is_undecided():
    assert general_check([Comparison(False, {})], can_refute=False).run([]).verdict == "undecided"
    assert general_check([Comparison(True, {}), Comparison(None, {})]).run([]).verdict == "undecided"
    assert general_check([Comparison(False, {"x": 1})]).run([]).witness == {"x": 1}


def test_an_erratum_whose_witness_fails_is_an_error():
    check = general_check([Comparison(True, {})])
    check.misprinted("here", printed="", corrected="", effect="", latex=("", ""))(lambda: Comparison(True, {}))
    with pytest.raises(InternalError, match="does not refute"):
        check.run([])
