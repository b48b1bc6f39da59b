"""The Python API: one function a command. docs/api.md has examples.

Options are those of the command line, as keywords. Numbers may be of any exact type, floats or text; a table is a
path, a list of rows or an array. Bad input raises `InputError`. A function runs in this process unless it is given
`timeout` (or `jobs`); it then runs on a worker, which can be stopped in the middle of a call to FLINT.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from verify import statements
from verify.audit import cases, certificates, paper, sweeps
from verify.commands import registry
from verify.commands.registry.options import flag, read_option
from verify.errors import InputError
from verify.render import networks
from verify.results import Document, Result
from verify.runtime import cluster, files
from verify.runtime.files import PathLike, write_whole, writing
from verify.runtime.jobs import Job, Runner
from verify.runtime.workers import Call

_default_runner: ContextVar[Runner | None] = ContextVar("runner", default=None)


@contextmanager
def running_on(runner: Runner) -> Iterator[None]:
    """Make the calls in the block on this runner, as the command line does."""
    token = _default_runner.set(runner)
    try:
        yield
    finally:
        _default_runner.reset(token)


def _runner(timeout: Any, jobs: Any = None) -> Runner:
    runner = _default_runner.get() or Runner(isolated=timeout is not None or jobs is not None)
    return replace(runner, jobs=read_option("jobs", jobs))


def run_command(
    name: str,
    /,
    *,
    timeout: Any = None,
    certificate: PathLike | bool | None = None,
    as_printed: bool | None = None,
    **options: Any,
) -> Result:
    """Run any statement or single-result command by name.

    With `certificate=True` the result holds a certificate; with a path, that is also written there.
    """
    found = registry.find(name)
    if certificate and not found.certifies:
        raise InputError(f"{name} has no certificate")
    if as_printed and not registry.is_statement(name):
        raise InputError(f"{name} is no statement of the paper, so it has no printed form")
    path = None if isinstance(certificate, bool) else certificate
    with writing((path, files.CERTIFICATE)):
        request = found.read_request(options)
    job = Job(name, request, read_option("timeout", timeout), certificate=bool(certificate))
    result = paper.audit_one(_runner(timeout), job, as_printed=bool(as_printed))
    if certificate and result.certificate is None:
        note = "There is no certificate for this result, so none was written."
        return replace(result, notes=(*result.notes, note + ("" if path is None else files.set_aside(path))))
    if path is not None and result.certificate is not None:
        certificates.write_certificate(path, result.certificate)
    return result


def statement(name: str, /, **options: Any) -> Result:
    """Audit one statement, on its default instances or on the one that the options give.

    >>> statement("lemma_5_3", law="uniform", dim=2, order=2).values["coefficients"][1]
    {'alpha': [1, 1], 'squared': '1/9'}
    """
    return run_command(statements.find_statement(name).id, **options)


def prop_4_7(*, law: str | None = None, dim: int | None = None, order: int | None = None, **options: Any) -> Result:
    """Prove the second-moment bound for every tensor; with `constant`, decide that constant in place of the paper's.

    >>> prop_4_7(law="exponential", dim=8, order=4, constant="24.000001").verdict
    <Verdict.REFUTED: 'refuted'>
    """
    return run_command("prop_4_7", law=law, dim=dim, order=order, **options)


def polys(*, law: str | None = None, degree: int | None = None, **options: Any) -> Result:
    """The orthonormal polynomials of a law, or of the list `moments`.

    >>> polys(law="uniform", degree=2).values["orthonormal"]
    ['1', 'x·√3', '(3x^2 - 1)·√5/2']
    """
    return run_command("polys", law=law, degree=degree, **options)


def kernel(design: Any = None, *, order: int, basis: bool = False, **options: Any) -> Result:
    """The exact rank and kernel dimension of a design's measurement matrix; with `basis`, the kernel's tensors.

    >>> kernel([[1, 1], [1, -1]], order=2, basis=True).values["basis"]
    [['1', '0', '-1']]
    """
    return run_command("kernel", file=design, order=order, basis=basis, **options)


def packing(vectors: Any = None, *, order: int, rank: int, **options: Any) -> Result:
    """The least distance between sums of powers over the subsets of `rank` rows, times d^order.

    >>> packing([[1, 1], [-1, -1], [1, -1], [-1, 1]], order=3, rank=3).values["min_distance_squared_scaled"]
    '16'
    """
    return run_command("packing", file=vectors, order=order, rank=rank, **options)


def identify(design: Any = None, *, order: int, rank: int, **options: Any) -> Result:
    """Whether a design tells apart all tensors of symmetric rank at most `rank`.

    >>> identify([[1, 1], [1, -1]], order=2, rank=1).values["first"]
    [{'weight': '1', 'vector': ['1', '0']}]
    """
    return run_command("identify", file=design, order=order, rank=rank, **options)


def samples(*, dim: int, order: int, rank: int, **options: Any) -> Result:
    """Sample sizes side by side.

    >>> samples(dim=10, order=3, rank=2).values
    {'necessary': 20, 'sufficient': 40, 'paper': 361, 'unstructured': 220}
    """
    return run_command("samples", dim=dim, order=order, rank=rank, **options)


def audit_paper(
    *, seed: int | None = None, timeout: Any = None, jobs: int | None = None, as_printed: bool = False
) -> list[Result]:
    """Audit every statement, in dependency order. `timeout` is for each statement."""
    seed, seconds = read_option("seed", seed), read_option("timeout", timeout)
    return paper.audit_all(_runner(timeout, jobs), seed=seed, timeout=seconds, as_printed=as_printed)


def run(*paths: PathLike, timeout: Any = None, jobs: int | None = None) -> list[Result]:
    """Run case files, or folders of them. A result's `problems` are empty when its case met its expectation."""
    return cases.run_cases(_runner(timeout, jobs), paths, read_option("timeout", timeout))


def check(*sources: PathLike | Document, timeout: Any = None, jobs: int | None = None) -> list[Result]:
    """Recheck certificates: files, folders or parsed documents. A result's `problems` are empty when it is accepted.

    >>> check(polys(law="normal", degree=3, certificate=True).certificate)[0].problems
    ()
    """
    return certificates.check_certificates(_runner(timeout, jobs), sources, read_option("timeout", timeout))


def list_statements() -> list[Document]:
    """The paper's statements, in its order, without auditing them."""
    return [{"id": s.id, "title": s.title, "says": s.says, "uses": list(s.uses)} for s in statements.all_statements()]


def explain(name: str, /, *, timeout: Any = None) -> Result:
    """A statement's claims, audited; its `values` say what it uses and what would fall with it."""
    found, dependencies = statements.find_statement(name), paper.dependencies()
    about = {"title": found.title, "says": found.says, "latex": found.latex, "uses": list(found.uses)}
    reach = {"ancestors": dependencies.ancestors(name), "would_fall": dependencies.descendants(name)}
    options = {"options": list(map(flag, found.command.defaults))}
    return replace(run_command(name, timeout=timeout), values=about | reach | options)


def errata(*, timeout: Any = None, jobs: int | None = None) -> list[Result]:
    """The audit in the paper's order. Each claim that is false as printed has an `erratum`, with its witness."""
    audited = {result.id: result for result in audit_paper(timeout=timeout, jobs=jobs)}
    return [audited[name] for name in registry.names(registry.Group.STATEMENTS)]


def graph(name: str | None = None, /, *, format: str = "mermaid") -> str:
    """The dependency graph as `mermaid` or `dot`: all of it, or what one statement uses and what uses that statement.

    >>> print(graph("prop_8_1"))
    flowchart LR
        prop_8_1["Proposition 8.1"]
        thm_2_3["Theorem 2.3"]
        prop_8_1 --> thm_2_3
    """
    from verify.render import graphs

    if format not in ("mermaid", "dot"):
        raise InputError("--format: must be mermaid or dot")
    names = paper.dependencies().around(name and statements.find_statement(name).id)
    return (graphs.mermaid if format == "mermaid" else graphs.dot)(paper.dependencies(), names)


def report(out: PathLike, *, seed: int | None = None, timeout: Any = None, jobs: int | None = None) -> list[Result]:
    """Audit the paper, and write the report: one HTML file that works offline."""
    from verify.render import html, plots

    runner = replace(_runner(timeout, jobs), preview=False)
    with writing((out, files.REPORT)), running_on(runner):
        results = audit_paper(seed=seed, timeout=timeout, jobs=jobs)
    drawn = runner.values([Call(plots.constants_plot, series, None) for series in paper.constant_series(runner)])
    write_whole(out, html.report_page(results, paper.dependencies(), drawn))
    return results


def recover(
    data: Any = None, *, order: int, rank: int | None = None, out: PathLike | None = None, **options: Any
) -> Result:
    """The least network that fits rows (X_i, Y_i) exactly. Y is the column named y, or else the last.

    `rank` is the most terms to try. With `out`, the network is also saved, as .csv or .json.

    >>> recover([[1, 0, 3], [0, 1, 24], [1, 1, 81]], order=3).values["terms"]
    [{'weight': '3', 'vector': ['1', '2']}]
    """
    render = out and networks.writer_for(out)
    path = None if isinstance(options.get("certificate"), bool) else options.get("certificate")
    with (
        writing((out, files.NETWORK), (path, files.CERTIFICATE)),
        running_on(replace(_runner(options.get("timeout")), preview=False)),
    ):
        result = run_command("recover", file=data, order=order, rank=rank, **options)
    if out and render:
        if "rank" not in result.values:
            return replace(
                result, notes=(*result.notes, f"No network was found, so {out} was not written.{files.set_aside(out)}")
            )
        write_whole(out, render(result))
    return result


def sweep(
    kind: str,
    /,
    *,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    scheduler: str | None = None,
    jobs: int | None = None,
    **options: Any,
) -> Result:
    """Seeded random trials of `identify` or `recover` over ranges of `dim`, `order`, `rank` and `samples`.

    Each trial is appended to `out` as it ends, and those already there are not run again. The trials run on the local
    cores, or on the Dask cluster at `scheduler`. `timeout` is for each trial.
    """
    from verify.render import plots

    grid = sweeps.read_grid(kind, options)
    if plot is not None and Path(plot).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError("--plot: the file's name must end in .png, .svg or .pdf")
    if scheduler is not None and jobs is not None:
        raise InputError("--jobs is for the local cores; a cluster has its own workers")
    local = Runner(isolated=True, jobs=read_option("jobs", jobs))
    with writing((out, files.TRIALS), (plot, files.PLOT)):
        result = sweeps.run_sweep(
            grid, local.outcomes if scheduler is None else partial(cluster.outcomes, scheduler), out
        )
    if plot is not None and result.values["cells"]:
        task = kind, result.values["cells"], Path(plot).suffix.lower()[1:]
        write_whole(plot, *local.values([Call(plots.sweep_plot, task, None)]))
    return result
