"""Every field of a valid certificate is mutated. The checker may accept a mutant only if its claim is still true."""

import copy
import json
import re
from fractions import Fraction
from functools import cache

import pytest
from certified import EXAMPLES, ORACLES
from conftest import ROOT

import verify
from verify import checker

WORDS = {"proved": "refuted", "refuted": "proved", "paper": "1000"}


@cache
def example(name):
    return EXAMPLES[name]().certificate


def changes(value):
    """Near misses of a value, and values of the wrong type."""
    yield from (None, 1.0, True, [], {}, "x", "0", 0)
    if isinstance(value, int):
        yield from (value + 1, value - 1, -1, 10**12, str(value))
    elif isinstance(value, str) and re.fullmatch(r"-?\d+(/\d+)?", value):
        number = Fraction(value)
        yield from map(str, (number + 1, number - 1, -number, 2 * number, number + Fraction(1, 10**9), 1000 * number))
        yield from ("1/0", "1/-1", f" {value}")
    elif isinstance(value, str):
        yield from (WORDS.get(value, value[:-1]), *checker.KINDS)
        yield from (value[: m.start()] + new + value[m.end() :] for m in re.finditer(r"\d+", value) for new in "07")
    elif isinstance(value, list) and value:
        yield from (value[1:], value[:-1], value + value[-1:], value[::-1], value[:1] * len(value))
    elif isinstance(value, dict):
        yield from ({k: v for k, v in value.items() if k != key} for key in value)
        yield value | {"extra": 1}


def mutants(value):
    yield from (changed for changed in changes(value) if json.dumps(changed) != json.dumps(value))
    if not isinstance(value, dict | list):
        return
    for key in value if isinstance(value, dict) else range(len(value)):
        for inner in mutants(value[key]):
            mutant = copy.copy(value)
            mutant[key] = inner
            yield mutant


def accepts(document):
    try:
        checker.check(document)
    except (checker.RejectedError, checker.UnreadableError):
        return False
    return True


def is_true(document):
    return ORACLES[document["kind"]](document["instance"], document["claim"])


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_mutant_with_a_false_claim_is_accepted(name):
    valid = example(name)
    assert accepts(valid)
    assert is_true(valid)
    accepted = [mutant for mutant in mutants(valid) if accepts(mutant)]
    for mutant in accepted:
        assert mutant["evidence"] != valid["evidence"] or is_true(mutant), mutant


def test_every_kind_has_an_example():
    assert {example(name)["kind"] for name in EXAMPLES} == set(checker.KINDS)


def altered(name, path, value):
    document = place = copy.deepcopy(example(name))
    *parents, last = path
    for key in parents:
        place = place[key]
    place[last] = value(place[last]) if callable(value) else value
    return document


@pytest.mark.parametrize(
    ("name", "path", "value", "reason"),
    [
        (
            "the paper's constant",
            ("evidence", "blocks", 0, "congruence"),
            [["1"], ["0", "1"], ["0", "0", "1"]],
            "dominant",
        ),
        ("the paper's constant", ("evidence", "blocks", 0, "congruence", 2), ["0", "0", "0"], "singular"),
        ("the paper's constant", ("evidence", "blocks"), lambda blocks: blocks[:-1], "a row for each filling"),
        ("the paper's constant", ("evidence", "blocks", 0, "shape"), [[1, 4]], "one for each shape"),
        ("the sharp constant", ("evidence", "witness", "vector"), ["0"], "does not attain"),
        ("the sharp constant", ("evidence", "witness"), {"block": 0, "vector": ["1", "0"]}, "does not attain"),
        ("the sharp constant", ("claim", "verdict"), "refuted", "does not follow"),
        ("a full rank", ("evidence", "minor", "prime"), 91, "not prime"),
        ("a full rank", ("evidence", "minor", "prime"), 2, "zero modulo"),
        ("a full rank", ("instance", "order"), 1000, "kernel dimension is given as 0"),
        ("relations of columns", ("evidence", "relations"), None, "needs relations"),
        ("relations of columns", ("evidence", "relations", "denominator"), "2", "does not hold"),
        (
            "relations of rows",
            ("evidence", "relations"),
            lambda r: r | {"denominator": "0", "numerators": [[]]},
            "zero",
        ),
        ("a hyperplane", ("instance", "rows", 0, 2), "4", "do not determine"),
        ("support minors", ("evidence", "projection"), lambda rows: rows[:2], "no Plücker vector"),
        ("support minors", ("evidence", "projection"), lambda rows: rows[:1] * 3, "solutions remain"),
        ("support minors", ("evidence", "prime"), 2**31, "not prime"),
        ("support minors of a higher degree", ("evidence", "degree"), 2, "solutions remain"),
        ("support minors of a higher degree", ("instance", "order"), 5, "another order"),
        ("the complement property", ("evidence", "prime"), 2, "neither side spans"),
        ("a rational collision", ("evidence",), lambda e: e | {"second": e["first"]}, "same tensor"),
        ("an enclosed collision", ("evidence", "radius"), "1/" + "9" * 90, "not shown to hold"),
        ("an enclosed collision", ("evidence", "radius"), "1000", "not shown to hold"),
        ("an enclosed collision", ("evidence", "probe"), ["1", "1"], "not shown to hold"),
        ("polys of a law", ("instance", "law"), "gamma(2,1/" + "9" * 10**6 + ")", "too large"),
    ],
    ids=lambda value: re.sub("[^a-zA-Z0-9]", "", str(value))[:14],
)
def test_evidence_that_no_longer_shows_a_true_claim_is_rejected(name, path, value, reason):
    with pytest.raises(checker.RejectedError, match=reason):
        checker.check(altered(name, path, value))


def test_the_stored_certificates_are_accepted():
    assert [result.file for result in verify.check(ROOT / "proofs") if result.problems] == []
