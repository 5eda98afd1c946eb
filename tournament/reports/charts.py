"""The one natural picture of each analysis and scenario."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from tournament.support.console import log
from tournament.support.files import replacing
from tournament.support.text import printable, shortened

if TYPE_CHECKING:  # The scenarios' charts should not wait for numba.
    from tournament.analysis.explain import Explanation
    from tournament.analysis.solving import Solved
    from tournament.analysis.tune import Tuning

# From Okabe and Ito's palette, which is safe for colour-blind readers.
BLUE, ORANGE = "#0072b2", "#d55e00"
ROLLS_ON, NOT_REACHED = "#f6d9c4", "#ffffff"
MAX_PANELS = 12


@contextmanager
def drawing() -> Iterator[None]:
    """Settings for rendering: text stays text, and the same figure gives the same bytes."""
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": "tournament"}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def save(figure: Figure, path: Path) -> None:
    kind = path.suffix.lower()[1:]
    with drawing(), replacing(path) as file:
        figure.savefig(file, format=kind, dpi=130, metadata={"Date": None} if kind == "svg" else {})
    log.info("Wrote %s", path)


def _figure(
    title: str, panels: int = 1, columns: int = 1, height: float = 4.6
) -> tuple[Figure, list[Axes]]:
    rows = -(-panels // columns)
    figure = Figure(figsize=(max(7, 4.2 * columns), height * rows + 0.3), layout="constrained")
    figure.suptitle(shortened(printable(title), 80), parse_math=False)
    return figure, [figure.add_subplot(rows, columns, n + 1) for n in range(panels)]


def hold_colours() -> Colormap:
    return matplotlib.colormaps["viridis"].with_extremes(over=ROLLS_ON, bad=NOT_REACHED)


def hold_scale(*maps: NDArray[np.float64]) -> Normalize:
    """One scale for several maps of thresholds. A few extreme ones must not flatten the rest."""
    finite = np.concatenate([each[np.isfinite(each)] for each in maps])
    return Normalize(
        0, max(10, np.ceil(np.percentile(finite, 99) / 10) * 10) if len(finite) else 10
    )


def on_scale(thresholds: NDArray[np.float64], scale: Normalize) -> NDArray[np.float64]:
    """Thresholds as they are drawn: above the scale only where the turn never holds."""
    top = scale.vmax or 0
    return np.where(np.isinf(thresholds), 2 * top, np.minimum(thresholds, top))


def label_scores(axes: Axes) -> None:
    axes.set(xlabel="Opponent's score", ylabel="Own score")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True))


def policy_chart(found: "Solved") -> Figure:
    figure, [axes] = _figure(found.title, height=5.6)
    scale = hold_scale(found.thresholds)
    image = axes.imshow(
        on_scale(found.thresholds, scale),
        hold_colours(),
        scale,
        origin="lower",
        interpolation="nearest",
    )
    label_scores(axes)
    figure.colorbar(image, label="First holds at this turn total")
    figure.legend(
        handles=[Patch(color=ROLLS_ON, label="Rolls for the goal")], loc="outside lower center"
    )
    return figure


def mistakes_chart(name: str, found: "Explanation") -> Figure:
    figure, panels = _figure(f"Where {name} loses win rate to optimal play", 2, 2, height=4)
    costs = 100 * found.costs
    top = np.percentile(costs[costs > 0], 99) if costs.any() else 1
    for axes, cost, habit in zip(panels, costs, ("Holds too early", "Rolls too long"), strict=True):
        image = axes.imshow(
            cost, "magma_r", vmin=0, vmax=top, origin="lower", interpolation="nearest"
        )
        axes.set_title(f"{habit}: {cost.sum():.2f} points")
        label_scores(axes)
    figure.colorbar(image, ax=panels, label="Points lost at these scores", extend="max", shrink=0.8)
    return figure


def tuning_chart(tuning: "Tuning") -> Figure:
    names, trials = (
        list(tuning.best.parameters),
        [t for t in tuning.tried if t.win_rate is not None],
    )
    columns = min(3, len(names))
    figure, panels = _figure(f"Win rate against {tuning.baseline}", len(names), columns, height=3.6)
    for axes, name in zip(panels, names, strict=True):
        values: list[Any] = [trial.parameters[name] for trial in trials]
        values.append(tuning.best.parameters[name])
        if not all(type(value) in (int, float) for value in values):
            values = [printable(str(value)).replace("$", r"\$") for value in values]
        elif all(isinstance(value, int) for value in values):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.plot(
            values[:-1],
            [t.win_rate or 0 for t in trials],
            ".",
            color=BLUE,
            alpha=0.6,
            label="Trial",
        )
        axes.plot(
            values[-1], tuning.best.win_rate or 0, "*", color=ORANGE, markersize=14, label="Best"
        )
        axes.set_xlabel(name)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    panels[0].legend()
    return figure


def dice_chart(experiments: Mapping[str, Sequence[tuple[str, int, float]]]) -> Figure:
    shown = list(experiments.items())[:MAX_PANELS]
    more = f" (the first {MAX_PANELS})" if len(experiments) > MAX_PANELS else ""
    figure, panels = _figure(f"How often each total comes up{more}", len(shown), height=2.6)
    for axes, (dice, groups) in zip(panels, shown, strict=True):
        labels, counts, exact = zip(*groups, strict=True)
        axes.bar(labels, np.divide(counts, sum(counts)), color=BLUE, label="Rolled")
        axes.plot(labels, exact, "o", color=ORANGE, markersize=4, label="Exact")
        axes.set(title=shortened(dice, 60), xlabel="Total")
        axes.set_xticks(range(0, len(labels), 1 + len(labels) * len(labels[-1]) // 45))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    panels[0].legend()
    return figure


def race_chart(course: Sequence[tuple[int, int]], exact: float) -> Figure:
    """The running estimate, from (races, Alice's wins); or just the two chances if it is empty."""
    figure, [axes] = _figure("Alice's winning percentage" if course else "Who wins the race")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    if not course:
        bars = axes.bar(["Alice", "Bob"], [exact, 1 - exact], color=[BLUE, ORANGE])
        axes.bar_label(bars, fmt="{:.3%}")
        return figure
    races, wins = np.array(course, float).T
    margin = 1.96 * np.sqrt(exact * (1 - exact) / races)
    band = np.clip([exact - margin, exact + margin], 0, 1)
    axes.fill_between(races, *band, color=ORANGE, alpha=0.15, label="Where 95% of simulations fall")
    axes.axhline(exact, color=ORANGE, label=f"Exact: {exact:.3%}")
    axes.plot(races, wins / races, ".-", color=BLUE, label=f"Simulated: {wins[-1] / races[-1]:.3%}")
    axes.set(xscale="log", xlabel="Races so far")
    axes.legend()
    return figure
