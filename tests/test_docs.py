"""The docs' examples work, and the project keeps its shape."""

import ast
import json
import os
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

README = ROOT / "README.md"
DOCS = ROOT / "docs"
PAGES = [README, ROOT / "results/README.md", *sorted(DOCS.glob("**/*.md"))]
BLOCK = re.compile(
    r'^```(\w+)(?: title="(.*?)")?(?: status=(\d))?\n(.*?)^```', re.MULTILINE | re.DOTALL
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
    "server",
    "__init__",
    "gym",
    "cli",
    "__main__",
]


def text_of(page):
    return page.read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks_of(page, language):
    return [body for kind, _, _, body in BLOCK.findall(text_of(page)) if kind == language]


def commands_in(page, language):
    """The arguments of each `tournament` command in a page's blocks of one kind."""
    text = "".join(blocks_of(page, language)).replace("\\\n", "")
    lines = re.findall(r"^(?:\$ )?tournament ([^>\n]*)", text, re.MULTILINE)
    return [shlex.split(line) for line in lines]


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=name_of(page), marks=[needs_java] if blocks_of(page, "java") else [])
        for page in PAGES
        if blocks_of(page, "python") or blocks_of(page, "console")
    ],
)
def test_examples_run_and_print_what_they_show(cli, page):
    for language, file, status, body in BLOCK.findall(text_of(page)):
        if file:
            write(file, body)
        elif language == "python":
            exec(body, {"__name__": "__main__"})
        elif language == "console":
            for line in body.splitlines():
                if line.startswith("$ "):
                    result = cli(*shlex.split(line)[2:], status=int(status or 0))
                    printed = result.out + result.err
                else:
                    assert line in printed.splitlines(), printed


def test_commands_that_are_not_run_have_only_real_options():
    examples = [arguments for page in PAGES for arguments in commands_in(page, "sh")]
    assert examples
    for name, *arguments in examples:
        subcommand = command.commands[name]
        subcommand.make_parser(click.Context(subcommand)).parse_args(arguments)


# The environment is real, but installing is slow. So this pip needs an active environment, and
# puts commands there that only say how they were called. `.ci/run` does the real thing.
QUICK_INSTALL = r"""
set -u
python3() { "$PYTHON" "$@" --without-pip; }
add_command() {
    printf '#!/bin/sh\necho %s "$@"\n' "$1" >"$VIRTUAL_ENV/bin/$1"
    chmod +x "$VIRTUAL_ENV/bin/$1"
}
pip() {
    add_command tournament
    if [[ "$*" == *"[test]" ]]; then add_command pytest; fi
}
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs bash")
@pytest.mark.parametrize("page", [README, DOCS / "students.md", DOCS / "teachers.md"], ids=name_of)
def test_a_fresh_shell_finds_each_command_if_they_are_typed_in_order(page):
    blocks = blocks_of(page, "sh")
    typed = "".join(block for block in blocks if not block.startswith("pip wheel"))
    shell = subprocess.run(
        ["bash", "-c", QUICK_INSTALL + typed],
        env={"PATH": os.defpath, "PYTHON": sys.executable},
        capture_output=True,
        text=True,
    )
    assert shell.stderr == ""
    expected = re.findall(r"(?:^|&& )((?:tournament|pytest) .*)", typed, re.MULTILINE)
    assert expected and shell.stdout.splitlines() == [line.replace('"', "") for line in expected]


@pytest.mark.parametrize("page", [README, DOCS / "students.md", DOCS / "teachers.md"], ids=name_of)
def test_windows_is_given_the_same_steps(page):
    [windows] = blocks_of(page, "bat")
    steps = windows.replace("py -3", "python3")
    steps = steps.replace(r".venv\Scripts\activate", "source .venv/bin/activate")
    assert steps in blocks_of(page, "sh")


def test_the_tutorial_really_runs_the_readmes_commands():
    tutorial = commands_in(DOCS / "students.md", "console")
    tried = [shlex.join(arguments).removesuffix(" --seed 1") for arguments in tutorial]
    shown = [shlex.join(arguments) for arguments in commands_in(README, "sh")]
    assert shown and set(shown) <= set(tried)


def test_the_handout_names_this_versions_wheel():
    versions = re.findall(r"pig_tournament-(.*?)-py3", text_of(DOCS / "teachers.md"))
    assert set(versions) == {tournament.__version__}


def links_of(page):
    """Each link's file and anchor."""
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in links]


def anchors_of(page):
    prose = re.sub(r"^(```+).*?^\1$", "", text_of(page), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_lead_somewhere():
    broken = [
        f"{name_of(page)}: {path.name}#{anchor}"
        for page in PAGES
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = DOCS / "reference/README.md"
    listed = {path for path, _ in links_of(index)}
    assert {page.resolve() for page in DOCS.glob("**/*.md") if page != index} <= listed


def test_the_pages_that_the_code_names_are_there():
    files = [*ROOT.glob("tournament/**/*.py"), *ROOT.glob("strategies/*.py")]
    named = {page for file in files for page in re.findall(r"docs/[\w/-]+\.md", text_of(file))}
    assert named and [page for page in named if not (ROOT / page).exists()] == []


@pytest.mark.parametrize("page", ["architecture.md", "methods.md", "recipes.md"])
def test_the_code_that_a_page_names_is_there(page):
    paths = re.findall(r"`([\w.]+/[\w./-]*)`", text_of(DOCS / "internals" / page))
    homes = ROOT, ROOT / "tournament"
    assert paths
    assert [path for path in paths if not any((home / path).exists() for home in homes)] == []


def test_every_hook_name_and_option_is_documented():
    docs = "".join(map(text_of, PAGES))
    for name in [*HOOK_NAMES, *tournament.__all__]:
        assert re.search(rf"`{name}\b", docs), name
    scenarios = text_of(DOCS / "reference/scenarios.md")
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
    saved["standings"] = [{"previous_rank": None} | row for row in saved["standings"]]  # A new key.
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


def test_imports_go_one_way():
    for path in MODULES:
        check_imports(path)


def check_imports(path):
    layer, tree = path.with_suffix("").parts[1], ast.parse(text_of(ROOT / path))
    assert layer in LAYERS, path
    for name in imports_of(path, ast.walk(tree)):
        package, part, *_ = *name.split("."), ""
        if package == "tournament":
            other = part if part in LAYERS else "__init__"
            assert LAYERS.index(other) <= LAYERS.index(layer), (path, name)
    nodes = {"pig": ast.walk(tree), "support": run_on_import(tree)}.get(layer, [])
    packages = {name.partition(".")[0] for name in imports_of(path, nodes)}
    assert packages <= {"tournament", *sys.stdlib_module_names}, path


@pytest.mark.parametrize("module", ["tournament.cli.commands", "tournament.languages.python.main"])
def test_starting_up_loads_nothing_heavy(module):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert module in loaded and not {"numpy", "numba", "pandas", "joblib", "psutil"} & set(loaded)
