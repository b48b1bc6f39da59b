"""The two plots. matplotlib imports numpy, so they are drawn on a worker."""

import io
import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from verify.maths import tensors
from verify.results import Result
from verify.values import as_fractions

_STYLE = {"svg.hashsalt": "verify", "axes.spines.top": False, "axes.spines.right": False, "font.size": 10}
_CONSTANTS = {
    "sharp_lower": ("sharp", "#0b6e4f", "o-"),
    "dimension_free_constant": ("dimension-free B", "#1f5fa8", "--"),
    "paper_constant": ("the paper's C^d", "#b3541e", "s:"),
}


def _saved(figure: Any, kind: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(
        buffer, format=kind, dpi=130, metadata={"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    )
    return buffer.getvalue()


def constants_plot(results: Sequence[Result]) -> str:
    """Proposition 4.7's three constants against d, for one law and order, as SVG."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(3.7, 3.1), layout="constrained")
        axes, dims = figure.subplots(), [result.instance["dim"] for result in results]
        for key, (label, colour, style) in _CONSTANTS.items():
            values = [as_fractions(result.values[key]) for result in results]
            logarithms = [math.log10(value.numerator) - math.log10(value.denominator) for value in values]
            axes.plot(dims, logarithms, style, color=colour, label=label, markersize=4)
        first = results[0].instance
        axes.set(title=f"{first['law']}, order {first['order']}", xlabel="dimension d", ylabel="log₁₀ of the constant")
        axes.legend(frameon=False, loc="lower left")
        svg = _saved(figure, "svg").decode()
    return svg[svg.index("<svg") :]


def sweep_plot(result: Result, file_format: str) -> bytes:
    """The share of successes against N, with a panel for each (d, ℓ, r)."""
    from matplotlib import rc_context, ticker
    from matplotlib.figure import Figure

    kind, cells = result.instance["kind"], result.values["cells"]
    panels = [(key, list(group)) for key, group in groupby(cells, lambda c: (c["dim"], c["order"], c["rank"]))]
    across = min(len(panels), 3)
    down = -(-len(panels) // across)
    with rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(5 * across, 4.2 * down + 0.3), layout="constrained")
        for number, ((dim, order, rank), group) in enumerate(panels, 1):
            axes, samples = figure.add_subplot(down, across, number), [cell["samples"] for cell in group]
            lines = {"successes": ("recovered" if kind == "recover" else "proved", "o-", "#0b6e4f")}
            lines |= {"refuted": ("refuted", "x:", "#b3541e")} if kind == "identify" else {}
            for key, (label, style, colour) in lines.items():
                axes.plot(
                    samples, [c[key] / c["trials"] for c in group], style, color=colour, label=label, markersize=4
                )
            marks: dict[int, list[str]] = {}
            for label, place in _marks(dim, order, rank).items():
                marks.setdefault(place, []).append(label)
            for place in marks:
                axes.axvline(place, color="0.55", linewidth=0.8, linestyle="--", zorder=0)
            axes.set(xscale="log", ylim=(-0.04, 1.04), xlabel="samples N", ylabel="share of trials")
            above = axes.secondary_xaxis("top")
            names = [f"{', '.join(labels)}: {place:,}" for place, labels in marks.items()]
            above.set_xticks(list(marks), names, rotation=60, ha="left", rotation_mode="anchor", fontsize=9)
            above.minorticks_off()
            axes.set_title(f"{kind}: d={dim}, order {order}, r={rank}")
            axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
            axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
            axes.xaxis.set_minor_formatter(ticker.NullFormatter())
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
        return _saved(figure, file_format)


def _marks(dim: int, order: int, rank: int) -> dict[str, int]:
    paper, entries = tensors.paper_samples(dim, order, rank), tensors.entry_count(dim, order)
    return {"rd": rank * dim, "2rd": 2 * rank * dim, "paper": paper, "N*": entries}
