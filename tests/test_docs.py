"""The docs' examples work, and the project keeps its shape."""

import ast
import json
import re
import shlex
import subprocess
import sys

import pytest
from pytest import approx
from support import ROOT, write

import tournament
from tournament.cli.commands import tournament as command
from tournament.plugins.hooks import HOOK_NAMES

PAGES = [ROOT / "README.md", ROOT / "results/README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(
    r'^```(python|console)(?: title="(.*?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL
)
LAYERS = [
    "support",
    "pig",
    "engine",
    "plugins",
    "players",
    "entrants",
    "runs",
    "analysis",
    "reports",
    "scenarios",
    "cli",
]


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(text_of(p))], ids=lambda p: p.name
)
def test_examples_run_and_print_what_they_show(cli, page):
    for language, file, body in EXAMPLE.findall(text_of(page)):
        if file:
            write(file, body)
        elif language == "python":
            exec(body, {"__name__": "__main__"})
        else:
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
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_hook_name_and_option_is_documented():
    docs = "".join(map(text_of, PAGES))
    flags = [
        flag for each in command.commands.values() for option in each.params for flag in option.opts
    ]
    for name in [*HOOK_NAMES, *tournament.__all__, *(f for f in flags if f.startswith("--"))]:
        assert f"`{name}" in docs or f" {name} " in docs, name


def test_the_reference_run_is_reproduced_by_its_command(cli):
    saved = json.loads(text_of(ROOT / "results/reference/run.json"))
    assert saved["command"] in text_of(ROOT / "results/README.md")
    again = cli(*saved["command"].split()[1:], "--format", "json").json
    assert again["entrants"] == saved["entrants"]
    for key in ("standings", "pairings"):
        assert again[key] == [approx(row, abs=1e-12) for row in saved[key]]


def test_imports_go_one_way():
    for number, layer in enumerate(LAYERS):
        for path in (ROOT / "tournament" / layer).rglob("*.py"):
            nodes = ast.walk(ast.parse(text_of(path)))
            modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
            later = tuple(f"tournament.{name}" for name in LAYERS[number + 1 :])
            assert not [module for module in modules if module.startswith(later)], path


@pytest.mark.parametrize("module", ["tournament.cli.commands", "tournament.players.python.host"])
def test_starting_up_loads_nothing_heavy(module):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert module in loaded and not {"numpy", "numba", "pandas", "joblib"} & set(loaded)
