"""The plots. matplotlib imports numpy, so they are drawn on a worker."""

import io
import math
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from verify.maths import tensors
from verify.render.words import what_was_drawn
from verify.results import Document, Result
from verify.statements.declaring import dimension_table

_STYLE = {"svg.hashsalt": "verify", "axes.spines.top": False, "axes.spines.right": False, "font.size": 10}
_PLOTTED_DIGITS = 12
# Dimensions that span a larger factor get a logarithmic axis.
_LINEAR_SPAN = 200
_CONSTANTS = {
    "sharp_lower": ("sharp", "#0b6e4f", "o-"),
    "dimension_free_constant": ("dimension-free B", "#1f5fa8", "--"),
    "paper_constant": ("the paper's C^d", "#b3541e", "s:"),
}
# In the report, the page's style sheet gives the colours, so that they follow its theme.
_PAGE_COLOURS = {"#0b6e4f": "green", "#1f5fa8": "blue", "#b3541e": "amber", "#000000": "ink", "#b0b0b0": "line"}
_PAGE_STYLE = _STYLE | {"svg.fonttype": "none", "axes.grid": True, "axes.grid.axis": "y", "axes.facecolor": "none"}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _saved(figure: Any, kind: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(
        buffer, format=kind, dpi=130, metadata={"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    )
    return buffer.getvalue()


def _constants_figure(title: str, entries: Sequence[tuple[int, Any]], kind: str) -> bytes:
    """Proposition 4.7's three constants against d. They can be outside the range of floats, so logarithms are drawn."""
    from matplotlib import rc_context, ticker
    from matplotlib.figure import Figure

    with rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(9.6, 4.2), layout="constrained")
        dims = [dim for dim, _ in entries]
        logarithms = {key: [_logarithm(values[key]) for _, values in entries] for key in _CONSTANTS}
        # C^d soon dwarfs the gap between the other two, so they get a panel of their own.
        shown = [list(_CONSTANTS), list(_CONSTANTS)[:2]]
        for axes, keys in zip(figure.subplots(1, len(shown), squeeze=False)[0], shown):
            for key in keys:
                label, colour, style = _CONSTANTS[key]
                if any(map(math.isnan, logarithms[key])):
                    label += " (not drawn where 0)"
                axes.plot(dims, logarithms[key], style, color=colour, label=label, markersize=4)
            axes.set(xlabel="dimension d", ylabel="log₁₀ of the constant")
            if dims[-1] > _LINEAR_SPAN * dims[0]:
                axes.set_xscale("log")
            else:
                axes.xaxis.set_major_locator(ticker.MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
            axes.legend(frameon=False)
        figure.suptitle(title, parse_math=False)
        return _saved(figure, kind)


def _logarithm(value: str | None) -> float:
    number = dimension_table.as_decimal(value or "0", _PLOTTED_DIGITS)
    return float(number.log10()) if number > 0 else math.nan


def constants_plot(results: Sequence[Result]) -> str:
    """For the report, as SVG, from results of one law and order.

    Above are the best constant and B on a linear scale, and below the paper's constant on a logarithmic one.
    """
    from matplotlib import rc_context, ticker
    from matplotlib.figure import Figure

    entries = [entry for result in results for entry in dimension_table.entries(result)]
    dims = [dim for dim, _ in entries]
    title = dimension_table.title(results[0])
    with rc_context(_PAGE_STYLE | {"svg.hashsalt": title}):  # type: ignore[arg-type]
        figure = Figure(figsize=(3.8, 4.2), layout="constrained", facecolor="none")
        above, below = figure.subplots(2, 1, sharex=True)
        for key, (_, colour, style) in _CONSTANTS.items():
            logarithms = [_logarithm(values[key]) for _, values in entries]
            below.plot(dims, logarithms, style, color=colour, markersize=4)
            if key != "paper_constant":
                above.plot(dims, [10**logarithm for logarithm in logarithms], style, color=colour, markersize=4)
        above.set(ylabel="linear scale", ylim=(0, 1.1 * above.get_ylim()[1]))
        below.set(ylabel="logarithmic scale", xlabel="dimension d", xticks=dims)
        below.yaxis.set_major_locator(ticker.MaxNLocator(7, integer=True))
        below.yaxis.set_major_formatter(lambda power, _: "10" + str(round(power)).translate(_SUPERSCRIPTS))
        return _for_the_page(_saved(figure, "svg").decode())


def _for_the_page(svg: str) -> str:
    """Without what would clash among several plots on one page: the style sheet, and the numbered ids of groups."""
    svg = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    svg = re.sub(r'<g id="[^"]*"', "<g", svg)
    for colour, name in _PAGE_COLOURS.items():
        svg = svg.replace(colour, f"var(--{name})")
    return svg


def table_plot(result: Result, file_format: str) -> bytes | None:
    entries = dimension_table.entries(result)
    return _constants_figure(dimension_table.title(result), entries, file_format) if entries else None


def sweep_plot(result: Result, file_format: str) -> bytes:
    """The outcomes' shares of the trials against N, with a panel for each (d, ℓ, r)."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    by_sizes = groupby(result.values["cells"], lambda cell: (cell["dim"], cell["order"], cell["rank"]))
    panels = {sizes: list(cells) for sizes, cells in by_sizes}
    across = min(len(panels), 3)
    down = math.ceil(len(panels) / across)
    with rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(5.4 * across, 4.2 * down + 1), layout="constrained")
        for number, ((dim, order, rank), cells) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(down, across, number, title=f"d={dim}, order {order}, r={rank}")
            _draw_shares(axes, result.instance["kind"], cells)
            _draw_marks(axes, _marks(dim, order, rank))
        figure.suptitle(what_was_drawn(result.instance), wrap=True)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
        return _saved(figure, file_format)


def _draw_shares(axes: Any, kind: str, cells: Sequence[Document]) -> None:
    from matplotlib import ticker

    samples = [cell["samples"] for cell in cells]

    def share(key: str) -> list[float]:
        return [cell[key] / cell["trials"] for cell in cells]

    success = "teacher recovered" if kind == "recover" else "proved to identify"
    axes.plot(samples, share("successes"), "o-", color="#0b6e4f", label=success, markersize=4)
    axes.plot(samples, share("undecided"), "s--", color="#8a5a00", label="undecided", markersize=4, fillstyle="none")
    if kind == "identify":
        axes.plot(samples, share("refuted"), "x:", color="#b42318", label="refuted", markersize=4)
        # An undecided design may identify or not, so the proofs alone do not show the threshold.
        not_refuted = [1 - refuted for refuted in share("refuted")]
        label = "the share that identify lies here"
        axes.fill_between(samples, share("successes"), not_refuted, color="#e8c872", alpha=0.35, lw=0, label=label)
    axes.set(xscale="log", ylim=(-0.04, 1.04), xlabel="samples N", ylabel="share of trials")
    axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(ticker.NullFormatter())


def _draw_marks(axes: Any, marks: dict[str, int]) -> None:
    places = sorted(set(marks.values()))
    for place in places:
        axes.axvline(place, color="0.55", linewidth=0.8, linestyle="--", zorder=0)
    names = [f"{', '.join(name for name in marks if marks[name] == place)}: {place:,}" for place in places]
    above = axes.secondary_xaxis("top")
    above.set_xticks(places, names, rotation=60, ha="left", rotation_mode="anchor", fontsize=9)
    above.minorticks_off()


def _marks(dim: int, order: int, rank: int) -> dict[str, int]:
    paper, entries = tensors.paper_samples(dim, order, rank), tensors.entry_count(dim, order)
    return {"rd": rank * dim, "2rd": 2 * rank * dim, "paper": paper, "N*": entries}
