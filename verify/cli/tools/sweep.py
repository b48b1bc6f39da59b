"""`sweep`: seeded random trials over a grid of sizes."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify import api
from verify.audit import sweeps
from verify.cli.output import (
    ManyRuns,
    Output,
    terminal,
)
from verify.commands.registry import Command
from verify.commands.registry.options import Option


@dataclass(frozen=True, kw_only=True)
class Request(ManyRuns):
    kind: Any
    dim: str
    order: str
    rank: str
    samples: str | None = None
    trials: int = sweeps.DEFAULT_TRIALS
    seed: int = 0
    law: str | None = None
    noise: Fraction | None = None
    out: str | None = None
    plot: str | None = None
    scheduler: str | None = None


def run(request: Request) -> Output:
    out = request.out or f"sweep-{request.kind}.jsonl"
    keywords = {name: value for name, value in vars(request).items() if name not in ("kind", "out", "junit")}
    result = api.sweep(request.kind, out=out, **keywords)
    return Output([result], lambda: terminal().sweep_table(result, out))


COMMAND = Command(
    name="sweep",
    summary="Random trials of identify or recover over a grid of sizes.",
    request=Request,
    run=run,
    own_options={
        "kind": Option(str, "KIND", "identify or recover", positional="?"),
        "dim": Option(str, "LIST", "the dimensions d, as values or ranges: 5,10 or 10..40, or 10..40:5 in steps of 5"),
        "order": Option(str, "LIST", "the orders ℓ"),
        "rank": Option(str, "LIST", "the ranks r"),
        "samples": Option(str, "LIST", "the numbers of samples N (default: from r·d/2 to 3·r·d)"),
        "plot": Option(str, "FILE", "draw the share of successes against N, as .png, .svg or .pdf"),
        "out": Option(str, "FILE", "the JSON Lines file to append to and resume from (default: sweep-KIND.jsonl)"),
    },
)
