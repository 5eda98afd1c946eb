"""The one natural picture of each analysis and scenario, for `--plot`."""

import math
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tournament.engine.margins import Z
from tournament.engine.ndarrays import Floats
from tournament.support.console import log
from tournament.support.files import replacing
from tournament.support.text import printable, shortened

if TYPE_CHECKING:  # The scenarios' charts should not wait for numba.
    from tournament.analysis.explanation import Explanation
    from tournament.analysis.solving import Solved
    from tournament.analysis.tune import Tuning

# From Okabe and Ito's palette, which is safe for colour-blind readers.
BLUE = "#0072b2"
ORANGE = "#d55e00"
ROLLS_FOR_THE_GOAL = "#f6d9c4"
NOT_REACHED = "#ffffff"

DOTS_PER_INCH = 130
MAX_PANELS = 12
MAX_PANELS_ACROSS = 3
MAX_TITLE_LENGTH = 80
MAX_PANEL_TITLE_LENGTH = 60
CHARACTERS_ALONG_AN_AXIS = 45
TOP_PERCENTILE = 99  # A colour scale ends here, so that a few extremes do not flatten the rest.


def save(figure: Figure, path: Path) -> None:
    """Write a chart in the format that the path's ending names."""
    file_format = path.suffix.lower().removeprefix(".")
    # In an SVG, text stays text, and the same figure gives the same bytes.
    svg_settings = matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "tournament"})
    metadata = {"Date": None} if file_format == "svg" else {}
    with svg_settings, warnings.catch_warnings(), replacing(path) as file:
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=file_format, dpi=DOTS_PER_INCH, metadata=metadata)
    log.info("Wrote %s", path)


def policy_chart(solved: "Solved") -> Figure:
    """Draw the turn total at which a solution first holds, at each pair of scores."""
    title = f"{solved.title}, moving first" if solved.depends_on_seat else solved.title
    figure, [axes] = _figure(title, height=5.6)
    top = _top_of_hold_scale(solved.thresholds)
    # Only a turn that never holds is drawn above the scale, where it has a colour of its own.
    drawn = np.where(np.isinf(solved.thresholds), 2 * top, np.minimum(solved.thresholds, top))
    colours = matplotlib.colormaps["viridis"].with_extremes(
        over=ROLLS_FOR_THE_GOAL, bad=NOT_REACHED
    )
    image = axes.imshow(drawn, colours, vmin=0, vmax=top, origin="lower", interpolation="nearest")
    _label_scores(axes)
    figure.colorbar(image, label="First holds at this turn total")
    key = Patch(color=ROLLS_FOR_THE_GOAL, label="Rolls for the goal")
    figure.legend(handles=[key], loc="outside lower center")
    return figure


def _top_of_hold_scale(thresholds: Floats) -> int:
    """Return a multiple of ten that nearly every threshold is within."""
    holds = thresholds[np.isfinite(thresholds)]
    if len(holds) == 0:
        return 10
    return 10 * max(1, math.ceil(np.percentile(holds, TOP_PERCENTILE) / 10))


def mistakes_chart(name: str, explanation: "Explanation", against: str) -> Figure:
    """Draw what each of a strategy's two kinds of mistake costs, at each pair of scores."""
    title = f"Where {name} loses win rate to {against}"
    figure, panels = _figure(title, panels=2, across=2, height=4)
    costs = 100 * explanation.costs
    top = np.percentile(costs[costs > 0], TOP_PERCENTILE) if costs.any() else 1
    for axes, cost, habit in zip(panels, costs, ("Holds too early", "Rolls too long"), strict=True):
        image = axes.imshow(
            cost, "magma_r", vmin=0, vmax=float(top), origin="lower", interpolation="nearest"
        )
        axes.set_title(f"{habit}: {cost.sum():.2f}% of win rate")
        _label_scores(axes)
    figure.colorbar(
        image, ax=panels, label="Win rate lost at these scores (%)", extend="max", shrink=0.8
    )
    return figure


def tuning_chart(tuning: "Tuning") -> Figure:
    """Draw the win rate of every trial against each parameter that was tuned."""
    parameters = list(tuning.best.parameters)
    figure, panels = _figure(
        f"Win rate against {tuning.baseline}",
        panels=len(parameters),
        across=min(MAX_PANELS_ACROSS, len(parameters)),
        height=3.6,
    )
    for axes, parameter in zip(panels, parameters, strict=True):
        _plot_trials(axes, tuning, parameter)
    panels[0].legend()
    return figure


def _plot_trials(axes: Axes, tuning: "Tuning", parameter: str) -> None:
    trials = [trial for trial in tuning.tried if trial.win_rate is not None]
    values = [trial.parameters[parameter] for trial in trials]
    values.append(tuning.best.parameters[parameter])
    types = {type(value) for value in values}
    if types == {int}:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    elif not types <= {int, float}:
        values = [_as_label(value) for value in values]
    *tried, best = np.array(values)
    rates = np.array([trial.win_rate for trial in trials])
    axes.plot(tried, rates, ".", color=BLUE, alpha=0.6, label="Trial")
    axes.plot(best, tuning.best.win_rate, "*", color=ORANGE, markersize=14, label="Best")
    axes.set_xlabel(parameter)
    _show_percentages(axes)


def _as_label(value: object) -> str:
    """Return text in which Matplotlib takes no dollar sign for the start of a formula."""
    return printable(str(value)).replace("$", r"\$")


def dice_chart(experiments: Mapping[str, Sequence[tuple[str, int, float]]]) -> Figure:
    """Draw how often each total came up. A bar is given as its label, count and exact chance."""
    title = "How often each total comes up"
    if len(experiments) > MAX_PANELS:
        title += f" (the first {MAX_PANELS})"
    shown = list(experiments)[:MAX_PANELS]
    figure, panels = _figure(title, panels=len(shown), height=2.6)
    for axes, dice in zip(panels, shown, strict=True):
        labels, counts, chances = zip(*experiments[dice], strict=True)
        axes.bar(labels, np.divide(counts, sum(counts)), color=BLUE, label="Rolled")
        axes.plot(labels, chances, "o", color=ORANGE, markersize=4, label="Exact")
        axes.set(title=shortened(dice, MAX_PANEL_TITLE_LENGTH), xlabel="Total")
        bars_per_label = 1 + len(labels) * len(labels[-1]) // CHARACTERS_ALONG_AN_AXIS
        axes.set_xticks(range(0, len(labels), bars_per_label))
        _show_percentages(axes)
    panels[0].legend()
    return figure


def race_chart(course: Sequence[tuple[int, int]], exact: float) -> Figure:
    """Draw Alice's winning percentage as it settles, from pairs of races so far and her wins.

    If no race was simulated, draw the two exact chances instead.
    """
    if not course:
        return _chances_chart(exact)
    figure, [axes] = _figure("Alice's winning percentage")
    races, wins = np.array(course, float).T
    margin = Z * np.sqrt(exact * (1 - exact) / races)
    low, high = np.clip([exact - margin, exact + margin], 0, 1)
    axes.fill_between(
        races, low, high, color=ORANGE, alpha=0.15, label="Where 95% of simulations fall"
    )
    axes.axhline(exact, color=ORANGE, label=f"Exact: {exact:.3%}")
    rates = wins / races
    axes.plot(races, rates, ".-", color=BLUE, label=f"Simulated: {rates[-1]:.3%}")
    axes.set(xscale="log", xlabel="Races so far")
    _show_percentages(axes)
    axes.legend()
    return figure


def _chances_chart(alices_chance: float) -> Figure:
    figure, [axes] = _figure("Who wins the race")
    bars = axes.bar(["Alice", "Bob"], [alices_chance, 1 - alices_chance], color=[BLUE, ORANGE])
    axes.bar_label(bars, fmt="{:.3%}")
    _show_percentages(axes)
    return figure


def _figure(
    title: str, *, panels: int = 1, across: int = 1, height: float = 4.6
) -> tuple[Figure, list[Axes]]:
    """Make a figure and its panels, each of which is `height` inches high."""
    down = math.ceil(panels / across)
    inches = (max(7, 4.2 * across), height * down + 0.3)
    figure = Figure(figsize=inches, layout="constrained")
    figure.suptitle(shortened(printable(title), MAX_TITLE_LENGTH), parse_math=False)
    return figure, [figure.add_subplot(down, across, number) for number in range(1, panels + 1)]


def _label_scores(axes: Axes) -> None:
    axes.set(xlabel="Opponent's score", ylabel="Own score")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True))


def _show_percentages(axes: Axes) -> None:
    axes.yaxis.set_major_formatter(PercentFormatter(1))
