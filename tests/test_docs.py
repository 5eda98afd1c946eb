"""The docs' examples work, and the project keeps its shape."""

import ast
import json
import re
import shlex
import subprocess
import sys
from importlib.util import resolve_name

import click
import pytest
from pytest import approx
from support import ROOT, needs_java, write

import tournament
from tournament.cli.commands import tournament as command
from tournament.cli.scenarios.plugin import tournament_scenarios
from tournament.plugins.hooks import HOOK_NAMES

PAGES = [ROOT / "README.md", ROOT / "results/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLE = re.compile(
    r'^```(python|java|console|toml|csv)(?: title="(.*?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL
)
LAYERS = [
    "support",
    "pig",
    "messages",
    "engine",
    "submissions",
    "plugins",
    "processes",
    "options",
    "languages",
    "entrants",
    "records",
    "runs",
    "analysis",
    "reports",
    "scenarios",
    "__init__",
    "gym",
    "cli",
    "__main__",
]


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[needs_java] * ("```java" in text_of(page)))
        for page in PAGES
        if EXAMPLE.search(text_of(page))
    ],
)
def test_examples_run_and_print_what_they_show(cli, page):
    for language, file, body in EXAMPLE.findall(text_of(page)):
        if file:
            write(file, body)
        elif language == "python":
            exec(body, {"__name__": "__main__"})
        elif language == "console":
            for line in body.splitlines():
                if line.startswith("$ tournament "):
                    printed = cli(*shlex.split(line)[2:]).out.splitlines()
                else:
                    assert line in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(path), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("page", ["architecture.md", "methods.md"])
def test_the_code_that_a_page_names_is_there(page):
    paths = re.findall(r"`([\w.]+/[\w./-]*)`", text_of(ROOT / "docs/internals" / page))
    homes = ROOT, ROOT / "tournament"
    assert paths
    assert [path for path in paths if not any((home / path).exists() for home in homes)] == []


def test_every_hook_name_and_option_is_documented():
    docs = "".join(map(text_of, PAGES))
    for name in [*HOOK_NAMES, *tournament.__all__]:
        assert re.search(rf"`{name}\b", docs), name
    scenarios = text_of(ROOT / "docs/reference/scenarios.md")
    for text, commands in [
        (docs, [command, *command.commands.values()]),
        (scenarios, tournament_scenarios()),
    ]:
        options = [p for each in commands for p in each.params if isinstance(p, click.Option)]
        flags = {flag for option in options for flag in option.opts + option.secondary_opts}
        assert not flags - set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", text))


def test_the_reference_run_is_reproduced_by_its_command(cli):
    saved = json.loads(text_of(ROOT / "results/reference/run.json"))
    assert saved["command"] in text_of(ROOT / "results/README.md")
    again = cli(*saved["command"].split()[1:], "--format", "json").json
    assert again["entrants"] == saved["entrants"]
    for key in ("standings", "pairings"):
        assert again[key] == [approx(row, abs=1e-12) for row in saved[key]]


MODULES = sorted(path.relative_to(ROOT) for path in ROOT.glob("tournament/**/*.py"))


def imports_of(path, nodes):
    """The full name of all that is imported, or named in a string for importing later."""
    for node in nodes:
        match node:
            case ast.Import(names):
                yield from (each.name for each in names)
            case ast.ImportFrom(module, names, level):
                base = resolve_name("." * level + (module or ""), ".".join(path.parent.parts))
                yield from (f"{base}.{each.name}" for each in names)
            case ast.Constant("tournament.toml"):  # It only looks like a module.
                pass
            case ast.Constant(str(text)) if re.fullmatch(r"tournament(\.\w+)+", text):
                yield text


def run_on_import(node):
    yield node
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        children = node.orelse
    else:
        children = [] if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    for child in children:
        yield from run_on_import(child)


@pytest.mark.parametrize("path", MODULES, ids=str)
def test_imports_go_one_way(path):
    layer, tree = path.with_suffix("").parts[1], ast.parse(text_of(ROOT / path))
    assert layer in LAYERS
    for name in imports_of(path, ast.walk(tree)):
        package, part, *_ = *name.split("."), ""
        if package == "tournament":
            other = part if part in LAYERS else "__init__"
            assert LAYERS.index(other) <= LAYERS.index(layer), name
    nodes = {"pig": ast.walk(tree), "support": run_on_import(tree)}.get(layer, [])
    packages = {name.partition(".")[0] for name in imports_of(path, nodes)}
    assert packages <= {"tournament", *sys.stdlib_module_names}


@pytest.mark.parametrize("module", ["tournament.cli.commands", "tournament.languages.python.main"])
def test_starting_up_loads_nothing_heavy(module):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert module in loaded and not {"numpy", "numba", "pandas", "joblib", "psutil"} & set(loaded)
