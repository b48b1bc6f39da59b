"""A recovered network as a file. An approximate one says so in its column names or keys."""

from verify.commands.registry import Export
from verify.results import Result, json_document


def _text(result: Result, suffix: str) -> str | None:
    if "rank" not in result.values:
        return None
    if suffix == ".json":
        return json_document(order=result.instance["order"], **result.values) + "\n"
    prefix = "approximate_" if result.values["approximate"] else ""
    header = [f"{prefix}weight", *(f"{prefix}w{j + 1}" for j in range(result.instance["dim"]))]
    rows = [[term["weight"], *term["vector"]] for term in result.values[f"{prefix}terms"]]
    return "".join(",".join(row) + "\n" for row in [header, *rows])


_CSV_START = rb"(approximate_)?weight,(approximate_)?w1(,(approximate_)?w\d+){0,200}(\n|,(approximate_)?w202)"
_JSON_START = rb'\{"format": \d+, "version": "[^"]*", "order"'
NETWORK = Export(
    name="a saved network", suffixes=(".csv", ".json"), mark=rb"\A(%s|%s)" % (_CSV_START, _JSON_START), text=_text
)
