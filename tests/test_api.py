"""The API as a type checker, a notebook and a reader of its messages meet it."""

import inspect
import math
import os

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from mypy import api as mypy

import verify
from verify import statements
from verify.commands import registry
from verify.statements.declaring.claims import compare

SHARED = {"timeout", "certificate", "out", "plot", "as_printed", "formal"}


def keywords(function):
    return {name for name, p in inspect.signature(function).parameters.items() if p.kind is p.KEYWORD_ONLY}


@pytest.mark.parametrize("name", [*registry.names(registry.Group.QUESTIONS), "prop_4_7"])
def test_a_typed_function_has_the_options_of_its_command_and_documents_each(name):
    if name not in verify.__all__:
        pytest.skip("it is reached through run_command")
    function = getattr(verify, name)
    assert keywords(function) - SHARED == set(registry.find(name).defaults) - {"file"}
    assert all(f"{keyword}: " in function.__doc__ for keyword in keywords(function))


def test_statement_has_the_options_of_every_statement():
    declared = {option for statement in statements.all_statements() for option in statement.command.defaults}
    assert keywords(verify.statement) - SHARED == declared


def test_mypy_rejects_wrong_calls_and_accepts_right_ones(tmp_path, monkeypatch):
    lines = [
        "import pathlib, numpy, verify",
        "verify.identify(numpy.eye(3), order=numpy.int64(3), rank=1, route='auto').claims[0].scope.upper()",
        "verify.kernel(pathlib.Path('x.csv'), order=2, columns=['a', 2], timeout=0.5, certificate=True)",
        "verify.identify(42, order=3, rank=1)",
        "verify.identify([[1]], order=3, rank=1, rout='fast')",
        "verify.recover([[1, 2]], order=2.5)",
        "verify.prop_4_7(law=3)",
    ]
    (tmp_path / "user.py").write_text("\n".join(lines))
    monkeypatch.chdir(ROOT)
    report = mypy.run([str(tmp_path / "user.py"), "--follow-imports=silent"])[0]
    assert [line.partition("user.py:")[2][0] for line in report.splitlines() if ": error" in line] == list("4567")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: verify.kernel([[1]], order=0), "^order: must be at least 1$"),
        (lambda: verify.kernel(order=2), "^give a table, or dim= and samples= for a random instance$"),
        (lambda: verify.polys(law="normal", moments=[1]), "^give law= or moments=, not both$"),
        (lambda: verify.statement("lemma_6_1", epsilon=2, timeout=30), "^epsilon"),
        (lambda: verify.kernel([["--order"]], order=2), "'--order' is not an integer"),
    ],
)
def test_errors_name_keywords(call, message):
    with pytest.raises(verify.InputError, match=message):
        call()


def test_a_result_is_short_and_keeps_a_users_text_as_text(tmp_path):
    assert len(repr(verify.prop_4_7(law="uniform", constant="1e-3000"))) < 200
    hostile = verify.Result(id="x", claims=verify.polys().claims, values={"name": "<script>"}, notes=("<b>",))
    assert "&lt;script&gt;" in hostile._repr_html_()
    assert "&lt;b&gt;" in hostile._repr_html_()


def test_a_real_notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    sources = ["import verify", "verify.prop_4_7(law='uniform', dim=1)", "verify.kernel([[1, 2]], order=2, timeout=60)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    ((bound,), (kernel,)) = (cell.outputs for cell in notebook.cells[1:])
    assert "1/7" in bound.data["text/html"]
    assert "10 steps" in bound.data["text/html"]
    assert kernel.data["text/plain"].startswith("<kernel proved: ")


def test_steps_that_hold_are_counted_and_one_that_fails_is_shown(cli, monkeypatch):
    words = ("prop_4_7", "--law", "uniform")
    short = cli(*words).out
    assert ("eq_24" in short, "10 steps" in short, len(short.splitlines()) <= 22) == (False, True, True)
    assert "eq_24" in cli(*words, "--verbose").out
    assert "eq_24" in cli("explain", "prop_4_7").out
    (step,) = (claim for claim in statements.find_statement("prop_4_7").claims if claim.id == "eq_24")
    monkeypatch.setattr(step, "evaluate", lambda at: [compare(False)])
    from verify.render import terminal

    assert "refuted  eq_24" in terminal.one_result(verify.prop_4_7(law="uniform"), all_steps=False)


INPUTS = np.random.default_rng(0).integers(-9, 10, (30, 3))


def teacher(x):
    return 2 * (x @ [1, -2, 3]) ** 3 - (x @ [2, 0, 1]) ** 3


@pytest.mark.parametrize(
    ("vectors", "labels"),
    [
        (INPUTS, teacher(INPUTS)),
        (INPUTS.tolist(), teacher(INPUTS).astype(float)[:, None]),
        (pd.DataFrame(INPUTS, columns=list("xyz")).reset_index(), pd.Series(teacher(INPUTS))),
        (INPUTS / math.pi, teacher(INPUTS / math.pi)),
    ],
)
def test_vectors_and_labels_give_a_network_that_predicts(vectors, labels):
    network = verify.recover(vectors, labels, order=3).network
    fresh = np.random.default_rng(1).normal(size=(5, 3))
    assert (network.weights.shape, network.vectors.shape) == ((2,), (2, 3))
    assert network.predict(fresh) == pytest.approx(teacher(fresh))
    with pytest.raises(verify.InputError, match="rows of 3 numbers"):
        network.predict(fresh.T)


def test_labels_keep_their_digits_and_must_match_the_rows():
    assert verify.recover([[0.5], [1.0]], [2**60 + 1, 2**61 + 2], order=1).exact("terms")[0]["weight"] == 2**61 + 2
    with pytest.raises(verify.InputError, match="30 rows, and the labels are 29 by 1"):
        verify.recover(INPUTS, teacher(INPUTS)[1:], order=3)
    assert not hasattr(verify.polys(), "network")
