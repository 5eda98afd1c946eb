"""Java entrants from the command line, with one case for each feature."""

import contextlib
import html
import zipfile
from pathlib import Path

import pytest
from java_samples import decide, holds_at, javac, line_of, one_file
from support import (
    CLASSES,
    HOLD_AT_20,
    by_name,
    exact_seats,
    limits,
    names,
    needs_java,
    pairing,
    run_in,
    warnings_of,
    write,
)

from tournament.cli.commands import status_of
from tournament.reports.remarks import WITHHELD

pytestmark = pytest.mark.xdist_group("java-commands")

VS = ("--baseline", "hold-at-20")

TWIN = """
    class Twin {
        /** Later when behind. */
        public static float shouldRoll(int opponentScore, long turnTotal, double score, int goal) {
            System.out.println("thinking " + turnTotal);
            if (turnTotal > 20 && score < goal - 30) return 0.3f;
            return turnTotal < (score < opponentScore ? 26 : 18) ? 1 : 0;
        }
    }"""
MAP = "static Map<Integer, Integer> m = new HashMap<>(); "
IN_JAVA = {
    "Memo": "static Map<Integer, Boolean> m = new HashMap<>(); " + decide("m.computeIfAbsent(turnTotal, t -> t < 25)"),
    "Asks": MAP + "int limit(int s) { if (!m.containsKey(s + 1)) m.put(s + 1, 25); return m.getOrDefault(s + 1, 0); } " + decide("turnTotal < limit(turnTotal)"),
    "Notes": MAP + "int limit(int s) { m.put(s, 25); return m.getOrDefault(-1, 25); } " + decide("turnTotal < limit(turnTotal)"),
    "Mood": "static int limit = Math.random() < 0.5 ? 10 : 25; " + decide("turnTotal < limit"),
    "History": decide("turnTotal < (history.length > 1 && history[history.length - 2] == 0 ? 16 : 24)", arguments="int turnTotal, int[] history"),
    "Memory": "static int games; Memory() { games++; } int asked; " + decide("turnTotal < 10 + games % 7 + asked++ % 9"),
    "Throws": decide("turnTotal < 10 / (turnTotal - 4) + 50"),
    "Void": "void shouldRoll(int turnTotal) {}",
    "Needs": "Needs(int limit) {} " + decide("true"),
    "Rolls": decide("rolls < 4", arguments="int rolls"),
}  # fmt: skip
IN_PYTHON = {
    "twin": """
        def should_roll(turn_total, score, opponent_score, goal):
            if turn_total > 20 and score < goal - 30:
                return 0.3
            return turn_total < (26 if score < opponent_score else 18)""",
    "rolls": """
        def should_roll(rolls):
            return rolls < 4""",
    "history": """
        def should_roll(turn_total, history):
            return turn_total < (16 if len(history) > 1 and not history[-2].points else 24)""",
    "memory": """
        class Bot:
            games = asked = 0

            def __init__(self):
                Bot.games += 1

            def should_roll(self, turn_total):
                self.asked += 1
                return turn_total < 10 + Bot.games % 7 + (self.asked - 1) % 9""",
}


def reads_its_limit(file):
    reading = f"try {{ limit = new Scanner({file}).nextInt(); }} catch (Exception e) {{}}"
    return f"static int limit = 10; static {{ {reading} }} " + decide("turnTotal < limit")


IN_A_PROJECT = {
    "Beside": "static int goal = 100; " + reads_its_limit('new java.io.File("data/limit" + goal + ".txt")'),
    "Resource": reads_its_limit('Resource.class.getResourceAsStream("/table.txt")'),
    "Lost": reads_its_limit('new java.io.File("C:/Users/me/lost.txt")'),
}  # fmt: skip
WRITES = 'static { try { new java.io.FileWriter("notes.txt").close(); } catch (Exception e) {} } '


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    write(folder / "class/j.java", one_file(IN_JAVA) + TWIN)
    for name, code in IN_PYTHON.items():
        write(folder / f"class/{name}.py", code)
    write(folder / "class/Writes.java", one_file({"Writes": WRITES + decide("turnTotal < 15")}))
    write(folder / "class/notes.txt", "Mine.")
    write(folder / "ann/src/main/java/pig/bots.java", one_file(IN_A_PROJECT))
    write(folder / "ann/data/limit100.txt", "25")
    write(folder / "ann/src/main/resources/table.txt", "15")
    return folder


@pytest.fixture(scope="module")
def shared(folder):
    """One run, of all that is in the folder and some built-ins to compare it with."""
    entrants = ["class", "ann", str(CLASSES / "other-languages/cy/Bot.java")]
    built_ins = ["hold-at-10", "hold-at-15", "hold-at-21", "hold-at-25"]
    return run_in(folder, *entrants, *built_ins, *VS, "--goal", 50, "--games", 160)


def decides_as(run, name, other):
    entrants = by_name(run["entrants"])
    return entrants[name]["decisions"] == entrants[other]["decisions"] is not None


@needs_java
@pytest.mark.parametrize(("java", "python"), [("j.Twin", "twin"), ("j.Rolls", "rolls")])
def test_java_is_exactly_the_same_strategy_in_python(shared, java, python):
    assert decides_as(shared, java, python)
    in_python = exact_seats(shared, python, "hold-at-20")
    assert exact_seats(shared, java, "hold-at-20") == pytest.approx(in_python, abs=1e-15)


@needs_java
def test_the_javadoc_describes_it(shared):
    assert by_name(shared["standings"])["j.Twin"]["description"] == "Later when behind."


@needs_java
def test_a_memo_is_exact_and_a_memory_is_live(shared):
    entrants = by_name(shared["entrants"])
    assert entrants["j.Memo"]["why_live"] is None
    assert decides_as(shared, "j.Memo", "hold-at-25")
    assert entrants["j.Asks"]["why_live"] is None
    assert "in 'm'" in entrants["j.Notes"]["why_live"]
    assert entrants["j.Memory"]["why_live"].startswith("it remembers something between games")


@needs_java
@pytest.mark.parametrize(("java", "python"), [("j.History", "history"), ("j.Memory", "memory")])
def test_live_java_plays_the_very_games_that_python_does(shared, java, python):
    in_java = pairing(shared, java, "hold-at-20")
    assert in_java["margin"]
    assert in_java | {"a": python} == pairing(shared, python, "hold-at-20")


@needs_java
def test_luck_at_load_widens_the_margin(shared):
    rows = by_name(shared["standings"])
    truth = (rows["hold-at-10"]["win_rate"] + rows["hold-at-25"]["win_rate"]) / 2
    assert 0.02 < rows["j.Mood"]["margin"] > abs(rows["j.Mood"]["win_rate"] - truth)


@needs_java
@pytest.mark.parametrize(
    ("name", "line", "reason"),
    [
        ("j.Throws", line_of("Throws", IN_JAVA), "ArithmeticException at turnTotal=4"),
        ("j.Void", line_of("Void", IN_JAVA), "is void"),
        ("j.Needs", line_of("Needs", IN_JAVA), "needs 'limit' to be created"),
    ],
)
def test_faults_are_rejections_with_file_and_line(shared, name, line, reason):
    rejected = by_name(shared["rejected"])[name]
    assert (rejected["file"], rejected["line"]) == ("class/j.java", line)
    assert reason in rejected["reason"]


@needs_java
def test_a_lone_initial_is_the_turn_total_with_a_warning(shared):
    assert "short for 'turnTotal'" in warnings_of(shared, "Bot")
    assert decides_as(shared, "Bot", "hold-at-21")


@needs_java
@pytest.mark.parametrize(("name", "limit"), [("bots.Beside", 25), ("bots.Resource", 15)])
def test_it_finds_its_data_where_an_ide_would(shared, name, limit):
    assert decides_as(shared, name, f"hold-at-{limit}")


@needs_java
def test_it_is_warned_of_a_file_that_it_will_not_find(shared):
    assert decides_as(shared, "bots.Lost", "hold-at-10")
    assert "names C:/Users/me/lost.txt, which it will not find" in warnings_of(shared, "bots.Lost")


@needs_java
def test_it_writes_in_a_copy(shared, folder):
    assert decides_as(shared, "Writes", "hold-at-15")
    assert "changed notes.txt in a private copy" in warnings_of(shared, "Writes")
    assert (folder / "class/notes.txt").read_text() == "Mine."


def test_without_a_jdk_the_rest_play(run, monkeypatch):
    write("class/Bot.java", holds_at(25))
    write("class/ann.py", HOLD_AT_20)
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    result = run("class", *VS)
    assert names(result["standings"]) == {"ann"}
    [rejected] = result["rejected"]
    assert rejected["name"] == "Bot"
    assert "JDK, version 17 or later" in rejected["reason"]


LIMIT = "{} public class Limit {{ public static int get() {{ return {}; }} }}"
IN_A_DOWNLOAD = {
    "ashann_101_9001_Bot.java": "public class Bot { boolean shouldRoll(int t) { return t < Limit.get(); } }",
    "ashann_101_9002_Limit-1.java": LIMIT.format("", 25),
    "ashann_101_9003_Main.java": "class Main { public static void main(String[] a) { new Bot().shouldRoll(1); } }",
    "birchbo_102_9004_Bot-2.java": holds_at("Limit.get()", "Bot implements Strategy", "package pig; import pig.util.*;"),
    "birchbo_102_9005_Limit.java": LIMIT.format("package pig.util;", 15),
    "birchbo_102_9006_Strategy.java": "package pig; interface Strategy { boolean shouldRoll(int t); }",
    "cedarcy_103_9007_bot.java": holds_at("Limit.get()"),
    "dalydi_104_9008_Bot.java": one_file({"Bot": reads_its_limit('new java.io.File("Bot.txt")')}),
}  # fmt: skip


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A folder with the saved run of a Canvas download, in which every class is called Bot."""
    folder = tmp_path_factory.mktemp("course")
    with zipfile.ZipFile(folder / "canvas.zip", "w") as download:
        for name, code in IN_A_DOWNLOAD.items():
            encoding = "utf-16" if name.startswith("ashann") else "cp1252"
            download.writestr(name, f"// Zoë\r\n{code}".encode(encoding))
    with contextlib.chdir(folder):
        assert status_of(["run", "canvas.zip", *VS, "--exact"]) == 0
    [saved] = folder.glob("results/*")
    return saved


@needs_java
def test_each_student_has_their_own_bot_and_helpers(cli, course):
    result = cli("show", course, "--format", "json").json
    assert limits(result) == {"ashann": 25, "birchbo": 15, "dalydi": 10}
    assert warnings_of(result, "birchbo") == "plays exactly as the built-in hold-at-15 does."
    assert len(result["warnings"]) == 4  # None is about a helper.


@needs_java
def test_a_student_does_not_get_a_classmates_helper(cli, course):
    [rejected] = cli("show", course, "--format", "json").json["rejected"]
    assert (rejected["name"], rejected["line"]) == ("cedarcy", 2)
    assert "variable Limit" in rejected["reason"]


@needs_java
def test_a_students_own_warnings_are_on_their_private_page(cli, course):
    cli("report", course, "--output", "class.html", "--each", "pages")
    pages = {page.stem: html.unescape(page.read_text("utf-8")) for page in Path("pages").iterdir()}
    assert "'t' is taken to be short for 'turnTotal'" in pages["ashann"]
    assert "names Bot.txt, which it will not find" in pages["dalydi"]
    assert "Bot.txt" not in pages["ashann"]
    assert [name for name, page in pages.items() if WITHHELD in page] == []


@needs_java
@pytest.mark.parametrize("classpath", ["course", "course.jar"])
def test_a_courses_own_classes_and_call(run, classpath):
    write(
        "course/pig/Player.java",
        """
        package pig;
        public abstract class Player {
            protected int myScore;
            public abstract boolean isRolling(int needed, int pot);
            public int roll() { return 1 + (int) (6 * Math.random()); }
        }""",
    )
    if classpath == "course.jar":
        javac("-d", "classes", "course/pig/Player.java")
        with zipfile.ZipFile(classpath, "w") as jar:
            jar.write("classes/pig/Player.class", "pig/Player.class")
    write("Ann.java", "public class Ann extends pig.Player { public boolean isRolling(int a, int b) { return b < (a + myScore) / 4; } }")  # fmt: skip
    entry = "self.my_score = score; is_rolling(goal - score, turn_total)"
    result = run("Ann.java", *VS, "--entry", entry, "--classpath", classpath)
    assert limits(result) == {"Ann": 25}
    assert not result["standings"][0]["live"]
    assert f"--classpath {classpath}" in result["command"]


@needs_java
def test_a_constructors_arguments_can_be_tuned(cli):
    steady = "int limit; Steady() { this(10); } Steady(int limit) { this.limit = limit; } "
    write("Steady.java", one_file({"Steady": steady + decide("turnTotal < limit")}))
    tuned = cli("tune", "Steady.java", "limit=15,25", *VS, "--format", "json").json
    assert sorted(round(trial["win_rate"], 4) for trial in tuned["trials"]) == [0.4425, 0.5117]


@needs_java
def test_the_starter_plays_and_watch_shows_its_prints(cli):
    cli("new", "my-bot.java")
    starter = Path("strategies/MyBot.java")
    printing = starter.read_text().replace("return t", 'System.out.println("é " + score); return t')
    write(starter, printing)
    assert "[MyBot] é 0" in cli("watch", "MyBot", "hold-at-20", "--seed", 1).out


@needs_java
def test_the_starter_fits_an_entry(cli):
    entry = "self.score = score; isRolling(opponent_score, turn_total)"
    cli("new", "Other.java", "--entry", entry)
    assert "OK, solvable" in cli("check", "Other", "--entry", entry).out


@needs_java
def test_the_starter_takes_arrays_and_a_history_that_is_given_twice_is_the_same(cli):
    entry = "self.past = history; isRolling(turn_total, opponent_scores, seen=history)"
    cli("new", "Twice.java", "--entry", entry)
    starter = Path("strategies/Twice.java")
    insist = "if (!java.util.Arrays.equals(past, seen)) throw new Error(); return turnTotal"
    assert starter.read_text().count("return turnTotal") == 1
    write(starter, starter.read_text().replace("return turnTotal", insist))
    checked = cli("check", "Twice", "--entry", entry, "--goal", 20, "--margin", 20)
    assert "OK, played live" in checked.out
