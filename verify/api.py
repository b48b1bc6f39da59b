"""The Python API: one typed function a command. docs/api.md has examples.

Keywords are the options of the command line, and `help` lists what each means. Bad input raises `InputError`.
A function runs in this process unless it is given `timeout` or `jobs`. It then runs on a worker, which can be stopped
in the middle of a call to FLINT.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial, wraps
from typing import Any, Literal, ParamSpec, Protocol, SupportsFloat, SupportsIndex, TypeVar

from verify import statements
from verify.audit import cases, certificates, paper, single, sweeps
from verify.commands import registry
from verify.commands.registry.options import OPTIONS, OUTPUTS, flag, read_option
from verify.errors import InputError
from verify.inputs.source import Labelled
from verify.results import Document, Result
from verify.runtime import cluster, files
from verify.runtime.files import PathLike
from verify.runtime.jobs import Runner
from verify.runtime.workers import Call


class Matrix(Protocol):
    """Such as those of sympy and flint."""

    def tolist(self) -> Any: ...


class FrozenLaw(Protocol):
    """Such as `scipy.stats.norm(0, 2)`."""

    def support(self) -> Any: ...


Integer = SupportsIndex
Number = int | Fraction | Decimal | str | SupportsFloat
# A path, an open file, a list of rows, an array, a data frame or a matrix.
Table = str | os.PathLike[str] | Iterable[Any] | Matrix
Support = str | tuple[Number, Number] | list[Number]
Column = str | Integer
Columns = str | Iterable[Column]
Sizes = Integer | str | Iterable[Integer]
DecimalMark = Literal["point", "comma"]
Floats = Literal["decimal", "binary"]

Keywords = ParamSpec("Keywords")
Returned = TypeVar("Returned")

_command_line_runner: ContextVar[Runner | None] = ContextVar("runner", default=None)


@contextmanager
def for_the_command_line(runner: Runner) -> Iterator[None]:
    """In the block, calls are made on this runner, and errors name flags."""
    token = _command_line_runner.set(runner)
    try:
        yield
    finally:
        _command_line_runner.reset(token)


def _runner(timeout: Number | None, jobs: Integer | None = None) -> Runner:
    runner = _command_line_runner.get() or Runner(isolated=timeout is not None or jobs is not None)
    return replace(runner, jobs=read_option("jobs", jobs))


def _with_keywords(message: str) -> str:
    """
    >>> _with_keywords("--dim: give FILE and --no-header, or --as-printed")
    'dim: give a table and header=False, or as_printed='
    """
    message = re.sub(r"\b(a )?FILE\b", "a table", message)
    message = message.replace("--no-header", "header=False")
    message = re.sub(r"--header(?= or)", "header=True", message)

    def keyword(match: re.Match[str]) -> str:
        return match[1].replace("-", "_") + (match[2] or "=")

    return re.sub(r"(?<![\w'/-])--(?!no-install-recommends)([a-z][a-z-]*)(:?)", keyword, message)


def _public(function: Callable[Keywords, Returned]) -> Callable[Keywords, Returned]:
    """Its errors name keywords in place of flags, and its docstring says what each keyword means."""

    @wraps(function)
    def call(*arguments: Keywords.args, **keywords: Keywords.kwargs) -> Returned:
        try:
            return function(*arguments, **keywords)
        except InputError as error:
            if _command_line_runner.get() is None:
                error.args = (_with_keywords(str(error)),)
            raise error from None

    code = function.__code__
    keywords = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    described = OPTIONS | OUTPUTS
    lines = [f"\n        {name}: {_with_keywords(described[name].help)}" for name in keywords]
    if lines:
        call.__doc__ = f"{(function.__doc__ or '').rstrip()}\n\n    Keywords:{''.join(lines)}\n"
    return call


@_public
def run_command(
    name: str,
    /,
    *,
    timeout: Number | None = None,
    certificate: PathLike | bool | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    as_printed: bool | None = None,
    formal: bool | None = None,
    **options: object,
) -> Result:
    """Run any statement or question by name, with the options that it declares. A table is given as `file`."""
    from verify.render import plots

    seconds = read_option("timeout", timeout)
    outputs = single.Outputs(certificate, out, None if plot is None else single.Plot(plot, plots.table_plot))
    return single.run_command(
        _runner(timeout),
        name,
        options,
        outputs,
        timeout=seconds,
        as_printed=bool(as_printed),
        formal=bool(read_option("formal", formal)),
    )


def _run(name: str, keywords: dict[str, Any], table: str | None = None) -> Result:
    """`keywords` are the caller's `locals()`, and `table` is its name for the file."""
    return run_command(name, **{"file" if key == table else key: value for key, value in keywords.items()})


@_public
def statement(
    name: str,
    /,
    *,
    law: str | FrozenLaw | None = None,
    density: str | None = None,
    support: Support | None = None,
    moments: Table | None = None,
    dim: Sizes | None = None,
    order: Integer | None = None,
    rank: Integer | None = None,
    samples: Integer | None = None,
    degree: Integer | None = None,
    epsilon: Number | None = None,
    bound: Integer | None = None,
    risk: Number | None = None,
    constant: Number | None = None,
    tensor: Table | None = None,
    digits: Integer | None = None,
    seed: Integer | None = None,
    as_printed: bool = False,
    formal: bool = False,
    tolerance: Number | None = None,
    header: bool | None = None,
    skip: Integer | None = None,
    columns: Columns | None = None,
    transpose: bool = False,
    sheet: Column | None = None,
    decimal: DecimalMark | None = None,
    floats: Floats | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    certificate: PathLike | bool = False,
    timeout: Number | None = None,
) -> Result:
    """Audit one statement, on its default instances or on the one that the keywords give. Each takes only some of them.

    >>> statement("lemma_5_3", law="uniform", dim=2, order=2).values["coefficients"][1]
    {'alpha': [1, 1], 'squared': '1/9'}
    """
    keywords = locals() | {"name": None, "transpose": transpose or None}
    return _run(statements.find_statement(name).id, keywords)


@_public
def prop_4_7(
    *,
    law: str | FrozenLaw | None = None,
    density: str | None = None,
    support: Support | None = None,
    moments: Table | None = None,
    dim: Sizes | None = None,
    order: Integer | None = None,
    constant: Number | None = None,
    tensor: Table | None = None,
    digits: Integer | None = None,
    seed: Integer = 0,
    as_printed: bool = False,
    formal: bool = False,
    tolerance: Number | None = None,
    header: bool | None = None,
    skip: Integer | None = None,
    columns: Columns | None = None,
    transpose: bool = False,
    sheet: Column | None = None,
    decimal: DecimalMark | None = None,
    floats: Floats | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    certificate: PathLike | bool = False,
    timeout: Number | None = None,
) -> Result:
    """Prove the second-moment bound for every tensor, with the paper's constant or with your own.

    `dim` is a number; or "all"; or a list or range, whose table `out` saves as .csv or .tex, and `plot` draws.

    >>> print(prop_4_7(law="exponential", dim=8, order=4, constant="24.000001").verdict)
    refuted
    """
    return _run("prop_4_7", locals())


@_public
def polys(
    *,
    law: str | FrozenLaw | None = None,
    density: str | None = None,
    support: Support | None = None,
    moments: Table | None = None,
    degree: Integer = 4,
    digits: Integer | None = None,
    tolerance: Number | None = None,
    header: bool | None = None,
    skip: Integer | None = None,
    columns: Columns | None = None,
    transpose: bool = False,
    sheet: Column | None = None,
    decimal: DecimalMark | None = None,
    floats: Floats | None = None,
    certificate: PathLike | bool = False,
    timeout: Number | None = None,
) -> Result:
    """The orthonormal polynomials of a law.

    >>> polys(law="uniform", degree=2).values["orthonormal"]
    ['1', 'x·√3', '(3x^2 - 1)·√5/2']
    """
    return _run("polys", locals())


@_public
def kernel(
    design: Table | None = None,
    *,
    order: Integer,
    basis: bool = False,
    dim: Integer | None = None,
    samples: Integer | None = None,
    law: str | FrozenLaw | None = None,
    seed: Integer = 0,
    tolerance: Number | None = None,
    header: bool | None = None,
    skip: Integer | None = None,
    columns: Columns | None = None,
    transpose: bool = False,
    sheet: Column | None = None,
    decimal: DecimalMark | None = None,
    floats: Floats | None = None,
    certificate: PathLike | bool = False,
    timeout: Number | None = None,
) -> Result:
    """The exact rank and kernel dimension of the measurement matrix of `design`, which has one vector a row.

    >>> kernel([[1, 1], [1, -1]], order=2, basis=True).values["basis"]
    [['1', '0', '-1']]
    """
    return _run("kernel", locals(), "design")


@_public
def packing(
    vectors: Table | None = None,
    *,
    order: Integer,
    rank: Integer,
    dim: Integer | None = None,
    samples: Integer | None = None,
    seed: Integer = 0,
    header: bool | None = None,
    skip: Integer | None = None,
    columns: Columns | None = None,
    transpose: bool = False,
    sheet: Column | None = None,
    decimal: DecimalMark | None = None,
    floats: Floats | None = None,
    certificate: PathLike | bool = False,
    timeout: Number | None = None,
) -> Result:
    """The least squared distance, times d^order, between sums of powers over `rank` of the ±1 `vectors`.

    >>> packing([[1, 1], [-1, -1], [1, -1], [-1, 1]], order=3, rank=3).values["min_distance_squared_scaled"]
    '16'
    """
    return _run("packing", locals(), "vectors")


@_public
def identify(
    design: Table | None = None,
    *,
    order: Integer,
    rank: Integer,
    route: str = "auto",
    dim: Integer | None = None,
    samples: Integer | None = None,
    law: str | FrozenLaw | None = None,
    seed: Integer = 0,
    tolerance: Number | None = None,
    header: bool | None = None,
    skip: Integer | None = None,
    columns: Columns | None = None,
    transpose: bool = False,
    sheet: Column | None = None,
    decimal: DecimalMark | None = None,
    floats: Floats | None = None,
    certificate: PathLike | bool = False,
    timeout: Number | None = None,
) -> Result:
    """Whether the rows of `design` tell apart all tensors of symmetric rank at most `rank`.

    >>> identify([[1, 1], [1, -1]], order=2, rank=1).values["first"]
    [{'weight': '1', 'vector': ['1', '0']}]
    """
    return _run("identify", locals(), "design")


@_public
def recover(
    data: Table | None = None,
    labels: Table | None = None,
    *,
    order: Integer,
    rank: Integer | None = None,
    width: Integer | None = None,
    require: Literal["fits", "isolated", "minimal", "unique"] = "fits",
    noise: Number | None = None,
    out: PathLike | None = None,
    dim: Integer | None = None,
    samples: Integer | None = None,
    law: str | FrozenLaw | None = None,
    seed: Integer = 0,
    label: Column | None = None,
    tolerance: Number | None = None,
    header: bool | None = None,
    skip: Integer | None = None,
    columns: Columns | None = None,
    transpose: bool = False,
    sheet: Column | None = None,
    decimal: DecimalMark | None = None,
    floats: Floats | None = None,
    certificate: PathLike | bool = False,
    timeout: Number | None = None,
) -> Result:
    """The least network that fits the rows (X_i, Y_i) of `data`; or its rows X_i, and `labels`.

    `rank` is the most terms to try. The result's `network` has the answer as arrays.

    >>> recover([[1, 0, 3], [0, 1, 24], [1, 1, 81]], order=3).values["terms"]
    [{'weight': '3', 'vector': ['1', '2']}]
    """
    if labels is not None and (data is None or label is not None):
        raise InputError("labels go with a table of vectors, and without --label")
    return _run(
        "recover", locals() | {"data": data if labels is None else Labelled(data, labels), "labels": None}, "data"
    )


@_public
def samples(
    *,
    dim: Integer,
    order: Integer,
    rank: Integer,
    bound: Integer | None = None,
    risk: Number | None = None,
    samples: Integer | None = None,
    timeout: Number | None = None,
) -> Result:
    """Sample sizes side by side. With `bound`, also for uniform integers, which may fail with the chance `risk`.

    >>> samples(dim=10, order=3, rank=2).values
    {'necessary': 20, 'sufficient': 40, 'paper': 361, 'unstructured': 220}
    >>> samples(dim=50, order=3, rank=5, bound=1000).values["sufficient_integer"]
    638
    """
    return _run("samples", locals())


@_public
def audit_paper(
    *,
    seed: Integer | None = None,
    timeout: Number | None = None,
    jobs: Integer | None = None,
    as_printed: bool = False,
    formal: bool = False,
) -> list[Result]:
    """Audit every statement, in dependency order. The time limit is for each, and for Coq's run as a whole."""
    seconds = read_option("timeout", timeout)
    return paper.audit_all(
        _runner(timeout, jobs),
        seed=read_option("seed", seed),
        timeout=seconds,
        as_printed=as_printed,
        formal=read_option("formal", formal),
    )


@_public
def formal(*, timeout: Number | None = None, jobs: Integer | None = None) -> list[Result]:
    """Recheck the proofs for all sizes with Coq, and give a result for each statement that has some."""
    return paper.audit_formally(_runner(timeout, jobs), read_option("timeout", timeout))


@_public
def run(*paths: PathLike, timeout: Number | None = None, jobs: Integer | None = None) -> list[Result]:
    """Run case files, or folders of them. A result's `problems` are empty when its case met its expectation."""
    return cases.run_cases(_runner(timeout, jobs), paths, read_option("timeout", timeout))


@_public
def check(*sources: PathLike | Document, timeout: Number | None = None, jobs: Integer | None = None) -> list[Result]:
    """Recheck certificates: files, folders or parsed documents. A result's `problems` are empty when it is accepted.

    >>> check(polys(law="normal", degree=3, certificate=True).certificate)[0].problems
    ()
    """
    return certificates.check_certificates(_runner(timeout, jobs), sources, read_option("timeout", timeout))


def list_statements() -> list[Document]:
    """The paper's statements, in its order, without auditing them."""
    return [
        {"id": found.id, "title": found.title, "says": found.says, "uses": list(found.uses)}
        for found in statements.all_statements()
    ]


@_public
def explain(name: str, /, *, timeout: Number | None = None) -> Result:
    """A statement's claims, audited. Its `values` say what it uses and what would fall with it."""
    found = statements.find_statement(name)
    about = {
        "title": found.title,
        "says": found.says,
        "latex": found.latex,
        "uses": list(found.uses),
        "ancestors": paper.dependencies().ancestors(name),
        "would_fall": paper.dependencies().descendants(name),
        "options": [flag(option) for option in found.command.defaults],
    }
    return replace(run_command(name, timeout=timeout), values=about)


@_public
def errata(
    out: PathLike | None = None,
    format: Literal["markdown", "latex"] | None = None,
    *,
    timeout: Number | None = None,
    jobs: Integer | None = None,
) -> list[Result]:
    """The audit in the paper's order. Each claim that is false as printed has an `erratum`, with its witness.

    With `out`, also write the list for the author there. Unless `format` is given, that is LaTeX if the name ends in
    .tex, and otherwise Markdown.
    """
    from verify.render import letters

    if format is not None and out is None:
        raise InputError("--format: give --out too")
    letter = letters.choose(format, out)
    with files.writing((out, letter.kind)):
        audited = {result.id: result for result in audit_paper(timeout=timeout, jobs=jobs)}
        results = [audited[name] for name in registry.names(registry.Group.STATEMENTS)]
        if out is not None:
            files.write_whole(out, letter.write(results))
    return results


@_public
def graph(name: str | None = None, /, *, format: Literal["mermaid", "dot"] = "mermaid") -> str:
    """The dependency graph of the paper; or what one statement uses, and what uses it.

    >>> print(graph("prop_8_1"))
    flowchart LR
        prop_8_1["Proposition 8.1"]
        thm_2_3["Theorem 2.3"]
        prop_8_1 --> thm_2_3
    """
    from verify.render import graphs

    if format not in ("mermaid", "dot"):
        raise InputError("--format: must be mermaid or dot")
    names = paper.dependencies().around(None if name is None else statements.find_statement(name).id)
    write = graphs.mermaid if format == "mermaid" else graphs.dot
    return write(paper.dependencies(), names)


@_public
def report(
    out: PathLike,
    *,
    seed: Integer | None = None,
    formal: bool = False,
    timeout: Number | None = None,
    jobs: Integer | None = None,
) -> list[Result]:
    """Audit the paper, and write the report to `out`: one HTML file that works offline."""
    from verify.render import constants, html, plots

    runner = replace(_runner(timeout, jobs), preview=False)
    seconds = read_option("timeout", timeout)
    with files.writing((out, files.REPORT)):
        results = paper.audit_all(
            runner,
            seed=read_option("seed", seed),
            timeout=seconds,
            as_printed=False,
            formal=read_option("formal", formal),
        )
        series = paper.constant_series(runner)
        drawn = runner.values([Call(plots.constants_plot, of_one_law, None) for of_one_law in series])
        tables = [constants.table(of_one_law, plot) for of_one_law, plot in zip(series, drawn)]
        page = html.report_page(results, paper.dependencies(), tables, seed=read_option("seed", seed))
        files.write_whole(out, page)
    return results


@_public
def sweep(
    kind: Literal["identify", "recover"],
    /,
    *,
    dim: Sizes,
    order: Sizes,
    rank: Sizes,
    samples: Sizes | None = None,
    trials: Integer = sweeps.DEFAULT_TRIALS,
    seed: Integer = 0,
    law: str | FrozenLaw | None = None,
    noise: Number | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    scheduler: str | None = None,
    timeout: Number | None = None,
    jobs: Integer | None = None,
) -> Result:
    """Seeded random trials over a grid. Each size is a number, a list, or text such as "10..40:5".

    Each trial is appended to `out` as it ends, and those already there are not run again. The time limit is for each.
    """
    from verify.render import plots

    sizes = {"dim": dim, "order": order, "rank": rank, "samples": samples}
    grid = sweeps.read_grid(
        kind, sizes, {"trials": trials, "seed": seed, "law": law, "noise": noise, "timeout": timeout}
    )
    file_format = "" if plot is None else files.plot_format(plot)
    if scheduler is not None and jobs is not None:
        raise InputError("--jobs is for the local cores; a cluster has its own workers")
    local = Runner(isolated=True, jobs=read_option("jobs", jobs))
    with files.writing((out, files.TRIALS), (plot, files.PLOT)):
        make_calls = local.outcomes if scheduler is None else partial(cluster.outcomes, scheduler)
        result = sweeps.run_sweep(grid, make_calls, out)
        if plot is not None and result.values["cells"]:
            draw = partial(plots.sweep_plot, file_format=file_format)
            (picture,) = local.values([Call(draw, result, None)])
            files.write_whole(plot, picture)
    return result
