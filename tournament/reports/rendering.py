"""Fills in a page's template. Whatever is put into one is escaped, and only its own script runs."""

import base64
import hashlib
import zlib
from functools import cache
from importlib.resources import files

import jinja2
import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from tournament.records.results import margin_text
from tournament.support.text import counted, percent, printable


def render(template: str, scripts: tuple[str, ...], **content: object) -> bytes:
    script = "\n".join(map(_asset, scripts))
    html = (
        _environment()
        .get_template(template)
        .render(
            style=Markup(_asset("page.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            **content,
        )
    )
    return html.encode(errors="replace")


def packed(numbers: ArrayLike) -> str:
    """Small whole numbers, for `unpack` in maps.js. Text is never packed: it stays searchable."""
    return base64.b64encode(zlib.compress(np.asarray(numbers, "<i2").tobytes())).decode()


@cache
def _asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("utf-8")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__.rpartition(".")[0]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters.update(percent=percent, margin=margin_text, counted=counted)
    return environment
