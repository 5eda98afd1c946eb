"""Fills in a page's template. Whatever is put into one is escaped, and only its own script runs."""

import base64
import hashlib
import posixpath
import zlib
from collections.abc import Sequence
from functools import cache

import jinja2
import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from tournament.records.summary import margin_text
from tournament.support.text import counted, percent, printable, printable_code

_PACKAGE = "tournament.reports"


def render(
    template: str,
    scripts: Sequence[str],
    environment: jinja2.Environment | None = None,
    **content: object,
) -> bytes:
    """Return a whole page, with its style and its scripts inside it."""
    environment = environment or _environment()
    script = "\n".join(_text_of(name, environment) for name in scripts)
    # The page's security policy lets no script run but the one with this hash.
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = environment.get_template(template)
    html = page.render(
        style=Markup(_text_of("page.css", environment)),
        script=Markup(script),
        script_hash=script_hash,
        **content,
    )
    return html.encode(errors="replace")


def packed(numbers: ArrayLike) -> str:
    """Pack small whole numbers for `unpack` in common.js. Text stays as it is, to be searched."""
    little_endian = np.asarray(numbers, "<i2").tobytes()
    return base64.b64encode(zlib.compress(little_endian)).decode()


@cache
def _text_of(name: str, environment: jinja2.Environment) -> str:
    assert environment.loader
    text, _, _ = environment.loader.get_source(environment, name)
    return text


@cache
def _environment() -> jinja2.Environment:
    return environment_with()


def environment_with(*more_templates: jinja2.BaseLoader) -> jinja2.Environment:
    """Make an environment in which other templates can use ours, and are escaped as ours are."""
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(_PACKAGE), *more_templates]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_harmless,
    )
    environment.filters.update(
        percent=percent,
        margin=margin_text,
        counted=counted,
        printable=printable,
        code=_as_code,
        file_name=posixpath.basename,
    )
    return environment


def _as_code(lines: Sequence[str]) -> Markup:
    """Join lines that are to be pasted into a program, and keep their indents."""
    return Markup("\n").join(printable_code(line) for line in lines)


def _harmless(value: object) -> object:
    """Spell out the control characters in text. Markup is ours, and is left as it is."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return value
