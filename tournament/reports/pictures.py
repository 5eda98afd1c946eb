"""The page's pictures.

Matplotlib draws each set of axes once, as a frame. The grids that go into the frames are small
images with one pixel to a cell, so a hundred of them add little to the page.
"""

import base64
import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, Normalize
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.ticker import PercentFormatter

from tournament.engine.compiling import Floats
from tournament.reports import charts
from tournament.support.text import printable, shortened

MAX_NAMED_COLUMNS = 30
MAX_LABEL = 26
MAX_MAP_PIXELS = 200


class Frame(NamedTuple):
    """A picture of empty axes, and where they lie in it, in percent."""

    image: str
    left: float
    top: float
    width: float
    height: float


def _data_url(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _svg(figure: Figure) -> str:
    buffer = io.BytesIO()
    with charts.drawing():
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return _data_url("svg+xml", buffer.getvalue())


def _frame(figure: Figure, axes: Axes) -> Frame:
    image, box = _svg(figure), axes.get_position()
    return Frame(
        image, *(round(100 * part, 3) for part in (box.x0, 1 - box.y1, box.width, box.height))
    )


def _grid(values: Floats, colours: Colormap, scale: Normalize) -> str:
    buffer = io.BytesIO()
    pixels = colours(scale(np.ma.masked_invalid(values)), bytes=True)
    unsigned: dict[str, Any] = {"Software": None}
    imsave(buffer, pixels, format="png", metadata=unsigned)
    return _data_url("png", buffer.getvalue())


def _colour_bar(colours: Colormap, scale: Normalize, label: str, *, rates: bool = False) -> str:
    figure = Figure(figsize=(3.6, 0.7), layout="constrained")
    figure.colorbar(
        ScalarMappable(scale, colours),
        figure.add_subplot(),
        orientation="horizontal",
        label=label,
        format=PercentFormatter(1, decimals=0) if rates else None,
    )
    return _svg(figure)


class HeatMap(NamedTuple):
    frame: Frame
    grid: str
    colour_bar: str
    inches: float  # How wide it was drawn, which keeps its lettering at a readable size.
    height: float


def heat_map(rates: Floats, rows: Sequence[str], columns: Sequence[str]) -> HeatMap:
    """Brown to blue-green, a scale that colour-blind readers can follow, centred on 50%."""
    reach = max(0.02, np.ceil(np.nanpercentile(abs(rates - 0.5), 90) * 50) / 50)
    colours = matplotlib.colormaps["BrBG"].with_extremes(bad="#c8c8c8")
    scale = Normalize(0.5 - reach, 0.5 + reach, clip=True)
    cell = min(0.4, max(0.095, 5 / len(rows)))
    font = min(10, 62 * cell)
    named = len(columns) <= MAX_NAMED_COLUMNS  # Otherwise columns go by the rows' numbers.
    tops = [shortened(printable(name), MAX_LABEL) for name in columns]
    labels = [shortened(printable(name), MAX_LABEL) for name in rows]
    labels = labels if named else [f"{label} ({n})" for n, label in enumerate(labels, 1)]

    def room_for(texts: list[str]) -> float:
        return 0.2 + font / 72 * 0.62 * max(map(len, texts))

    margin = room_for(labels)
    width, height = max(cell * len(columns), 1), max(cell * len(rows), 1)
    size = margin + width + 0.15, (room_for(tops) if named else 0.3) + height + 0.1
    figure = Figure(figsize=size)
    axes = figure.add_axes((margin / size[0], 0.1 / size[1], width / size[0], height / size[1]))
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.tick_top()
    axes.set_yticks(range(len(rows)), labels, parse_math=False)
    if named:
        axes.set_xticks(range(len(columns)), tops, rotation=90, parse_math=False)
    else:
        ticks = [0, *range(9, len(columns), 10)]
        axes.set_xticks(ticks, [str(tick + 1) for tick in ticks])
    axes.tick_params(labelsize=font, length=2)
    label = "The row's win rate" + (
        " (the ends include all beyond)" if np.nanmax(abs(rates - 0.5)) > reach else ""
    )
    bar = _colour_bar(colours, scale, label, rates=True)
    return HeatMap(_frame(figure, axes), _grid(rates, colours, scale), bar, *size)


class HoldMaps:
    """Maps of where strategies hold, all on the scale that suits `reference`."""

    def __init__(self, reference: Floats) -> None:
        self._scale, goal = charts.hold_scale(reference), len(reference)
        figure = Figure(figsize=(3.4, 3.3))
        axes = figure.add_axes((0.19, 0.16, 0.77, 0.77 * 3.4 / 3.3))
        axes.set(xlim=(-0.5, goal - 0.5), ylim=(-0.5, goal - 0.5))
        charts.label_scores(axes)
        self.frame = _frame(figure, axes)
        label = f"First holds at this turn total ({self._scale.vmax:.0f} includes more)"
        self.colour_bar = _colour_bar(charts.hold_colours(), self._scale, label)

    def grid(self, thresholds: Floats) -> str:
        step = -(-len(thresholds) // MAX_MAP_PIXELS)
        shown = charts.on_scale(thresholds[::step, ::step], self._scale)
        return _grid(shown[::-1], charts.hold_colours(), self._scale)
