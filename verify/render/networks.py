"""A recovered network as a file. An approximate one says so in its column names or keys."""

from collections.abc import Callable
from pathlib import Path

from verify.errors import InputError
from verify.render.machine import json_document
from verify.results import Result
from verify.runtime.files import PathLike


def _as_csv(result: Result) -> str:
    prefix = "approximate_" * result.values["approximate"]
    header = [f"{prefix}weight", *(f"{prefix}w{j + 1}" for j in range(result.instance["dim"]))]
    rows = [[term["weight"], *term["vector"]] for term in result.values[f"{prefix}terms"]]
    return "".join(",".join(row) + "\n" for row in [header, *rows])


def _as_json(result: Result) -> str:
    return json_document(order=result.instance["order"], **result.values) + "\n"


def writer_for(path: PathLike) -> Callable[[Result], str]:
    if (writer := {".csv": _as_csv, ".json": _as_json}.get(Path(path).suffix.lower())) is None:
        raise InputError("--out: the file's name must end in .csv or .json")
    return writer
