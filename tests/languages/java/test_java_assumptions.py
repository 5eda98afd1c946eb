"""What a Java entrant is told was assumed of its code. Sound code is told nothing."""

import shutil
from pathlib import Path

import pytest
from java_samples import compiled_by
from support import DATA, by_name, needs_java, warnings_of

from tournament.languages.java.assumptions.lookups import missing_files
from tournament.languages.java.assumptions.telling import about_its_code
from tournament.languages.java.bytecode.classes import Classes
from tournament.languages.java.bytecode.reach import reach_of
from tournament.languages.java.contract import contract_of
from tournament.languages.java.javafile import JavaFile
from tournament.languages.java.refusals import CompileError
from tournament.languages.java.starter import starter_for
from tournament.languages.java.strategies import offers_of, strategy_classes
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules

pytestmark = [needs_java, pytest.mark.xdist_group("java-assumptions")]

CASES = DATA / "assumed"
HOLD = "boolean shouldRoll(int turnTotal) { return turnTotal < 20; }"


def holding_at(limit):
    return f"boolean shouldRoll(int turnTotal) {{ return turnTotal < {limit}; }}"


# Each is the body of a class that has a file to itself, and part of its one warning.
TOLD = {
    "Inner": (
        f"static {HOLD}\nstatic class Better {{ {holding_at(25)} }}",
        "Inner.shouldRoll(turnTotal) (line 2) plays, and not Better.shouldRoll(turnTotal) (line 3)",
    ),
    "Second": (f"{HOLD} boolean shouldRoll2(int t) {{ return t < 25; }}", "not Second.shouldRoll2"),
    "Stray": (
        f"{HOLD} boolean decide(int turnTotal, int score) {{ return turnTotal < 25; }}",
        "not Stray.decide(turnTotal, score)",
    ),
    "Setter": (
        f"int mine = 0; void setMine(int m) {{ mine = m; }} {holding_at('25 - mine / 10')}",
        "reads mine (line 2), which nothing sets during a game, since this game never calls setMine",
    ),
    "Local": (f"int limit; Local() {{ int limit = 20; }} {holding_at('limit')}", "reads limit"),
    "Zero": (
        f"int myScore = 0; {holding_at('25 - myScore / 10')}",
        'entry "self.myScore = score; shouldRoll(turn_total)".',
    ),
    "Listens": (
        "List<Integer> seen = new ArrayList<>();\nvoid saw(int roll) { seen.add(roll); }\n"
        + holding_at("20 + seen.size()"),
        "never calls saw",
    ),
    "Exists": (
        f'static int n = new File("data/q.txt").exists() ? 25 : 10; {holding_at("n")}',
        "data/q.txt (line 2)",
    ),
    "Logs": (
        """static int n = 10;
        static { try { n = new Scanner(new File("limit.txt")).nextInt(); } catch (Exception e) {}
        try { new FileWriter("log.txt").close(); } catch (Exception e) {} }"""
        + holding_at("n"),
        "limit.txt (line 3)",
    ),
}
SOUND = {
    "Delegates": f"static class Safe {{ {HOLD} }} private boolean shouldRoll(int a, int b) {{ return a < b; }}"
    "boolean shouldRoll(int turnTotal) { return shouldRoll(turnTotal, 9) || new Safe().shouldRoll(turnTotal); }",
    "Settings": "static boolean debug; static int limit = 20; int bonus = 0; int extra = 2; String name;"
    "void setExtra(int e) { extra = e; } void setName(String n) { name = n; }"
    "public static void main(String[] a) { debug = true; limit = 25; }"
    + holding_at("limit + bonus + extra + (debug ? name.length() : 0)"),
    "Remembers": "int myScore; void reset() { myScore = 0; }"
    "boolean shouldRoll(int turnTotal, int score) { int was = myScore; myScore = score; return turnTotal < 20 + score - was; }",
    "Table": "int[] limits = new int[1]; Table() { fill(); } void fill() { limits[0] = 20; }"
    + holding_at("limits[0]"),
    "OnlyMain": f'public static void main(String[] a) {{ new File("results.csv").exists(); }} {HOLD}',
}
CONSTRUCTORS = {
    "Name": (f"Name(String name) {{}} Name(String name, int limit) {{}} {HOLD}", "name"),
    "Short": (f'Short(String s) {{ System.out.println("I am " + s); }} {HOLD}', "s"),
    "Mode": (f'boolean bold; Mode(String mode) {{ bold = mode.equals("bold"); }} {HOLD}', None),
    "Optional": (f"Optional() {{}} Optional(String name) {{}} {HOLD}", None),
}


@pytest.fixture(scope="module")
def classes_in(shared_javac):
    """The classes of each file, by its name. All are compiled in one go."""
    bodies = SOUND | {name: body for name, (body, _) in (TOLD | CONSTRUCTORS).items()}
    texts = {
        f"{name}.java": f"import java.io.*; import java.util.*;\nclass {name} {{ {body} }}"
        for name, body in bodies.items()
    }
    texts["Starter.java"] = starter_for("Starter", None, Rules()).text
    for case in [*CASES.glob("passed-over/*.java"), *CASES.glob("never-set/*.java")]:
        texts[case.name] = case.read_text("utf-8")
    compiled = compiled_by(shared_javac, texts)

    def read(name):
        inner = [data for other, data in compiled.items() if other.startswith(f"{name}$")]
        return Classes([compiled[name], *inner])

    return read


def said_of(classes, entry=None):
    entry = Entry.parse(entry) if entry else None
    [name] = strategy_classes(classes, entry)
    contract = contract_of(classes, name, entry)
    reach = reach_of(classes, name, contract.constructor_for([]), contract.method)
    return list(map(str, about_its_code(contract, reach, entry) + missing_files(reach, [])))


@pytest.mark.parametrize(
    ("name", "entry", "said"),
    [
        *((name, None, said) for name, (_, said) in TOLD.items()),
        ("Nested", None, "Safe.shouldRoll(turnTotal) (line 3) plays, and not Nested.shouldroll("),
        ("Overload", None, "and not Overload.shouldRoll(turnTotal, myScore, oppScore) (line 3)"),
        (
            "Pace",
            "again(turn_total, opponent_score)",
            'entry "self.banked = score; again(turn_total, opponent_score)"',
        ),
        ("Plan", "again(turn_total)", "reads aim (line 4), which nothing sets during a game"),
    ],
)
def test_what_was_assumed_is_said_once(classes_in, name, entry, said):
    [warning] = said_of(classes_in(name), entry)
    assert said in warning


@pytest.mark.parametrize("name", [*SOUND, "Starter"])
def test_sound_code_is_told_nothing(classes_in, name):
    assert said_of(classes_in(name)) == []


def test_the_advice_silences_the_warning(classes_in):
    entry = "self.banked = score; again(turn_total, opponent_score)"
    assert said_of(classes_in("Pace"), entry) == []


@pytest.mark.parametrize("name", CONSTRUCTORS)
def test_a_constructor_is_given_a_name_only_if_that_is_what_it_needs(classes_in, name):
    offer = offers_of(classes_in(name), [JavaFile("ann.java", "")], "ann", None).sound["ann"]
    assert offer.name_parameter == CONSTRUCTORS[name][1]


@pytest.mark.parametrize(
    ("symbol", "full_name"),
    [
        ("class Random", "java.util.Random"),
        ("variable Arrays", "java.util.Arrays"),
        ("class File", "java.io.File"),
        ("class Player", None),
    ],
)
def test_an_import_that_was_left_out_is_named(symbol, full_name):
    assert CompileError("Bot.java", 1, "cannot find symbol", symbol).import_left_out == full_name


def rates(checked):
    return {row["name"]: round(100 * row["win_rate"], 2) for row in checked["passed"]}


def test_a_field_that_is_declared_again_is_set_in_both_classes(cli):
    folder = Path(shutil.copytree(CASES / "shadowed-field", "class"))
    shadowed = (folder / "Shadowed.java").read_text()
    own = shadowed.replace("Shadowed", "Own").replace("getScore()", "myScore")
    (folder / "Own.java").write_text(own)
    entry = "self.my_score = score; isRolling(turn_total, opponent_score)"
    checked = cli("check", folder, "--entry", entry, "--format", "json").json
    assert rates(checked) == {"Plain": 48.78, "Shadowed": 48.78, "Own": 48.78}
    assert [row["name"] for row in checked["warnings"]] == ["Own"]
    assert "myScore (line 5) hides the one in Player" in warnings_of(checked, "Own")


def test_classes_that_want_a_name_play_and_so_does_a_file_with_two_public_classes(cli):
    files = [CASES / "name-constructor", CASES / "should-play/Bot.java"]
    checked = cli("check", *files, "--entry", "again(turn_total)", "--format", "json").json
    assert rates(checked) == {"Amber": 47.24, "Birch": 51.17, "Bot": 51.17}
    assert checked["warnings"] == []


def test_the_scores_may_be_a_list(cli):
    twin = "def again(pot, rivals): return pot < (25 if rivals[0] > 50 else 20)"
    Path("twin.py").write_text(twin)
    options = ["--entry", "again(turn_total, opponent_scores)", "--goal", 70, "--format", "json"]
    checked = cli("check", CASES / "list-of-scores", "twin.py", *options).json
    passed = by_name(checked["passed"])
    assert passed["Crowd"]["win_rate"] == passed["twin"]["win_rate"]
    assert rates(checked)["Crowd"] != 50  # As it would be if hold-at-20 never had over 50.
