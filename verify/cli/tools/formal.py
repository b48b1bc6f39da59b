"""`formal`: the proofs for all sizes, rechecked by Coq."""

from dataclasses import dataclass

from verify import api
from verify.cli.output import ManyRuns, Output, terminal
from verify.commands.registry import Command
from verify.commands.registry.options import Option, switch


@dataclass(frozen=True, kw_only=True)
class Request(ManyRuns):
    verbose: bool = False


def run(request: Request) -> Output:
    results = api.formal(timeout=request.timeout, jobs=request.jobs)
    return Output(results, lambda: terminal().formal_proofs(results, verbose=request.verbose))


COMMAND = Command(
    name="formal",
    summary="Recheck the proofs for all sizes, with Coq.",
    request=Request,
    run=run,
    own_options={"verbose": Option(switch, None, "show each theorem as Coq prints it, with its axioms")},
)
