"""Java entrants. Where it can, a test puts its strategies in one file, which is compiled once."""

import subprocess
import zipfile
from pathlib import Path

import pytest
from support import (
    CLASSES,
    HOLD_AT_20,
    by_name,
    exact_seats,
    limits,
    names,
    needs_java,
    pairing,
    warnings_of,
    write,
)

from tournament.languages.java.toolchain import find_jdk

VS = ("--baseline", "hold-at-20")


def holds_at(limit, name="Bot", heading=""):
    return f"{heading} public class {name} {{ public boolean shouldRoll(int turnTotal) {{ return turnTotal < {limit}; }} }}"


def classes(file, bodies, heading=""):
    """A class on each line, from line 2."""
    lines = [f"class {name} {{ {body} }}" for name, body in bodies.items()]
    return write(f"{file}.java", "\n".join([f"import java.util.*; {heading}", *lines]))


def decide(answer, before="", arguments="int turnTotal", returns="boolean"):
    return f"{returns} shouldRoll({arguments}) throws Exception {{ {before} return {answer}; }}"


def test_without_a_jdk_the_rest_play(run, monkeypatch):
    write("class/Bot.java", holds_at(25))
    write("class/ann.py", HOLD_AT_20)
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    result = run("class", *VS)
    assert names(result["standings"]) == {"ann"}
    [rejected] = result["rejected"]
    assert rejected["name"] == "Bot" and "JDK, version 17 or later" in rejected["reason"]


@needs_java
def test_java_is_exactly_the_same_strategy_in_python(run):
    write(
        "Twin.java",
        """
        /** The class's own. */
        public class Twin {
            /**
             * Later when
             * behind.
             *
             * @return whether to roll
             */
            public static float shouldRoll(int opponentScore, long turnTotal, double score, int rolls, int goal) {
                System.out.println("thinking " + turnTotal);
                if (rolls > 5 && score < goal - 30) return 0.3f;
                return turnTotal < (score < opponentScore ? 26 : 18) ? 1 : 0;
            }
        }""",
    )
    write(
        "twin.py",
        """
        def should_roll(turn_total, score, opponent_score, rolls, goal):
            if rolls > 5 and score < goal - 30:
                return 0.3
            return turn_total < (26 if score < opponent_score else 18)""",
    )
    result = run("Twin.java", "twin.py", "optimal")
    entrants = by_name(result["entrants"])
    assert entrants["Twin"]["decisions"] == entrants["twin"]["decisions"] is not None
    assert exact_seats(result, "Twin", "optimal") == pytest.approx(
        exact_seats(result, "twin", "optimal"), abs=1e-15
    )
    assert by_name(result["standings"])["Twin"]["description"] == "Later when behind."


PURE = {
    "Field": "int limit = 25; " + decide("turnTotal < limit"),
    "Table": "static int[] t = new int[101]; static { Arrays.fill(t, 25); } " + decide("turnTotal < t[turnTotal]"),
    "Scratch": "static final List<Integer> L = List.of(20, 5); " + decide("turnTotal < a[0]", "int[] a = {0}; for (int n : L) a[0] += n;"),
    "Memo": "static Map<Integer, Boolean> m = new HashMap<>(); " + decide("m.computeIfAbsent(turnTotal, t -> t < 25)"),
    "Lazy": "int[] t; " + decide("turnTotal < t[0]", "if (t == null) t = new int[] {25};"),
    "Unused": "Random r = new Random(); Scanner in = new Scanner(System.in); static int n; public static void main(String[] a) { n = (int) Math.random(); System.exit(n); } " + decide("turnTotal < 25"),
    "Words": "enum Move { ROLL, HOLD } " + decide("switch (turnTotal / 25) { case 0, -1, -2 -> Move.ROLL; default -> Move.HOLD; }", returns="Move"),
    "Sparse": decide('switch (turnTotal) { case 1000, 5000 -> "x"; default -> turnTotal < 25 ? " Roll" : "bank"; }', "int n = 0; n += 1000;", returns="String"),
    "Console": decide("turnTotal < limit(turnTotal)") + " java.io.PrintStream out = new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out), true); int limit(int n) { out.println(n); return 25; } private boolean shouldRoll(int score, int goal) { return true; }",
    "Record": "record P(int n) {} " + decide("new P(turnTotal).n() < 25 && new P(1).equals(new P(1))"),
    "Overrides": "static abstract class B { int limit() { return (int) (Math.random() * 9); } } B b = new B() { int limit() { return 25; } }; " + decide("turnTotal < b.limit()"),
}  # fmt: skip
IMPURE = {
    "Counts": ("int n; " + decide("turnTotal < 25 || ++n < 0"), "between decisions, in 'n'"),
    "Rare": ("static int n; " + decide("turnTotal < 25 || n == 1_000_000_000", "n++;"), "in 'n'"),
    "Games": ("static int games; Games() { games++; } " + decide("turnTotal < 25 || games < 0"), "between games, in 'games'"),
    "Resets": ("int last; " + decide("turnTotal < 25", "last = turnTotal < 25 ? turnTotal : 0;"), "in 'last'"),
    "Array": ("static final int[] seen = new int[9]; " + decide("turnTotal < 25", "seen[turnTotal % 9]++;"), "in 'seen'"),
    "Log": ("final List<Integer> log = new ArrayList<>(); " + decide("log.add(1) && turnTotal < 25"), "in 'log'"),
    "Lambda": ("static Runnable r; static { int[] n = {0}; r = () -> n[0]++; } " + decide("turnTotal < 25", "r.run();"), "in 'r'"),
    "Printed": ('int n; public String toString() { return "" + n++; } ' + decide("turnTotal < 25", 'String s = "" + this;'), "in 'n'"),
    "Walks": ("Iterator<Integer> it = java.util.stream.Stream.generate(() -> 25).iterator(); " + decide("turnTotal < it.next()"), "'it' (line 10) cannot be inspected"),
    "Dice": (decide("turnTotal < 25 || Math.random() > 2"), "it uses chance (line 11)"),
    "Clock": (decide("turnTotal < 25 || System.nanoTime() == 0"), "it uses the clock (line 12)"),
    "Hidden": (decide("turnTotal < 25", 'System.setProperty("a", "b");'), "System.setProperty (line 13)"),
    "Order": ("static Set<Integer> s = Set.of(25); " + decide("turnTotal < s.iterator().next()"), "that Java shuffles"),
    "Copied": ("static List<Integer> l = new ArrayList<>(Set.of(25)); " + decide("turnTotal < l.get(0)"), "that Java shuffles"),
    "Big": (decide("turnTotal < 25 || new java.math.BigInteger(5, new Random()).signum() < 0"), "it uses chance"),
    "Compares": ("static Comparator<Integer> c; static { int[] n = {0}; c = Comparator.comparingInt(x -> x + n[0]++ % 1); } " + decide("c.compare(turnTotal, 25) < 0"), "cannot be inspected"),
    "Hashes": ("static class Key {} " + decide("turnTotal < 25 && s.iterator().hasNext()", "Set<Key> s = new HashSet<>(); s.add(new Key());"), "that Java shuffles"),
}  # fmt: skip


@needs_java
def test_exact_is_earned(run):
    classes("pure", PURE)
    classes("impure", {name: body for name, (body, _) in IMPURE.items()})
    result = run("pure.java", "impure.java", *VS, games=100)
    assert not result["rejected"]
    why_live = {each["name"]: each["why_live"] for each in result["entrants"]}
    assert {name: why_live[f"pure.{name}"] for name in PURE} == dict.fromkeys(PURE)
    for name, (_, why) in IMPURE.items():
        assert why in why_live[f"impure.{name}"]
    for row in result["standings"]:  # They all hold at 25.
        assert row["win_rate"] == pytest.approx(0.5117, abs=0.00005 + row["margin"])
    unrepeatable = {w["name"] for w in result["warnings"] if "not repeat" in w["message"]}
    assert unrepeatable == {f"impure.{name}" for name in ("Clock", "Order", "Copied", "Hashes")}


@needs_java
def test_chance_follows_the_seed_and_is_unbiased(run):
    tosses = {
        "Shared": decide("Math.random() < 0.8"),
        "Fresh": decide("new Random().nextInt(5) > 0"),
        "Seeded": "static Random r = new Random(42); " + decide("r.nextDouble() < 0.8"),
        "Threads": decide("java.util.concurrent.ThreadLocalRandom.current().nextInt(0, 5) > 0"),
        "Shuffles": decide("a.get(0) > 0", "var a = Arrays.asList(0, 1, 1, 1, 1); Collections.shuffle(a);"),
        "Subclass": "Random r = new Random() {}; " + decide("r.nextInt(5) > 0"),
        "Given": decide("rng.nextInt(5) > 0", arguments="Random rng"),
    }  # fmt: skip
    classes("luck", tosses)
    write("table.py", "def should_roll():\n    return 0.8\n")
    first, second = (run("luck.java", "table.py", *VS, "--jobs", jobs) for jobs in (1, 2))
    assert first["pairings"] == second["pairings"]
    standings = by_name(first["standings"])
    truth = standings.pop("table")["win_rate"]
    assert len(standings) == len(tosses)
    for row in standings.values():
        assert row["live"] and abs(row["win_rate"] - truth) < 1.6 * row["margin"] < 0.03


@needs_java
def test_luck_at_load_widens_the_margin(run):
    classes("Mood", {"Mood": "static int limit = Math.random() < 0.5 ? 10 : 25; " + decide("turnTotal < limit")})  # fmt: skip
    [row] = run("Mood.java", *VS, games=1000)["standings"]
    assert 0.02 < row["margin"] > abs(row["win_rate"] - (0.3043 + 0.5117) / 2)


@needs_java
@pytest.mark.parametrize(
    ("java", "python"),
    [
        (
            decide("turnTotal < (history.length > 1 && history[history.length - 2] == 0 ? 16 : 24)", arguments="int turnTotal, int[] history"),
            "def should_roll(turn_total, history):\n    return turn_total < (16 if len(history) > 1 and not history[-2].points else 24)",
        ),
        (
            "static int games; Bot() { games++; } int asked; " + decide("turnTotal < 10 + games % 7 + asked++ % 9"),
            "class Bot:\n    games = asked = 0\n    def __init__(self):\n        Bot.games += 1\n    def should_roll(self, turn_total):\n        self.asked += 1\n        return turn_total < 10 + Bot.games % 7 + (self.asked - 1) % 9",
        ),
    ],
    ids=["history", "memory"],
)  # fmt: skip
def test_live_java_plays_the_very_games_that_python_does(run, java, python):
    classes("j", {"Bot": java})
    write("p.py", python)
    result = run("j.java", "p.py", *VS, games=1200)
    in_java, in_python = (pairing(result, name, "hold-at-20") for name in "jp")
    assert in_java["margin"] and in_java | {"a": "p"} == in_python


FAULTS = {
    "Throws": (decide("turnTotal < 10 / (turnTotal - 4) + 50"), "ArithmeticException at turn_total=4"),
    "Hangs": (decide("true", "while (turnTotal > 0) Thread.onSpinWait();"), "timed out"),
    "Sleeps": (decide("true", "Thread.sleep(100_000);"), "timed out"),
    "Exits": (decide("true", "System.exit(0);"), "called System.exit at turn_total="),
    "Asks": (decide("true", "for (boolean ok = false; !ok; ) try { ok = new Scanner(System.in).nextInt() > 0; } catch (Exception e) {}"), "read System.in"),
    "Hoards": (decide("true", "var all = new ArrayList<long[]>(); while (turnTotal > 0) all.add(new long[99_999]);"), "ran out of memory"),
    "Recurs": (decide("shouldRoll(turnTotal)"), "keeps calling itself"),
    "Loads": ('static int n = Integer.parseInt("x"); ' + decide("true"), "NumberFormatException while loading"),
    "Counts": (decide("turnTotal", returns="int"), "shouldRoll returned "),
    "Void": ("void shouldRoll(int turnTotal) {}", "is void"),
    "Names": (decide("true", arguments="int myScore, int turnTotal"), "'myScore', which the game does not provide. Did you mean 'score'?"),
    "Types": (decide("true", arguments="String turnTotal"), "must be an int"),
    "Needs": ("Needs(String name) {} " + decide("true"), "needs 'name' to be created"),
}  # fmt: skip


@needs_java
def test_faults_are_rejections_with_file_and_line(run):
    classes("bad", {name: body for name, (body, _) in FAULTS.items()})
    write("typo.java", "class Bot {\n  boolean shouldRoll(int turnTotal) {\n    return turntotal < 20;\n  }\n}")  # fmt: skip
    write("misnamed.java", "class Bot {\n  boolean shouldRol(int turnTotal) { return true; }\n}")
    result = run("bad.java", "typo.java", "misnamed.java", "hold-at-25", *VS, "--timeout", 1.5, "--memory", 200)  # fmt: skip
    assert names(result["standings"]) == {"hold-at-25"}
    rejected = by_name(result["rejected"])
    for line, (name, (_, reason)) in enumerate(FAULTS.items(), 2):
        row = rejected[f"bad.{name}"]
        assert reason in row["reason"] and (row["file"], row["line"]) == ("bad.java", line), row
    assert rejected["typo"]["line"] == 3 and "variable turntotal" in rejected["typo"]["reason"]
    assert rejected["misnamed"]["line"] == 2 and "Rename" in rejected["misnamed"]["reason"]


@needs_java
def test_each_student_has_their_own_bot_and_helpers(run):
    limit = "{} public class Limit {{ public static int get() {{ return {}; }} }}"
    files = {
        "ashann_101_9001_Bot.java": holds_at("Limit.get()"),
        "ashann_101_9002_Limit-1.java": limit.format("", 25),
        "ashann_101_9003_Main.java": "class Main { public static void main(String[] a) { new Bot().shouldRoll(1); } }",
        "birchbo_102_9004_Bot-2.java": holds_at("Limit.get()", "Bot implements Strategy", "package pig; import pig.util.*;"),
        "birchbo_102_9005_Limit.java": limit.format("package pig.util;", 15),
        "birchbo_102_9006_Strategy.java": "package pig; interface Strategy { boolean shouldRoll(int t); }",
        "cedarcy_103_9007_bot.java": holds_at("Limit.get()"),
    }  # fmt: skip
    with zipfile.ZipFile("canvas.zip", "w") as download:
        for name, code in files.items():
            download.writestr(
                name, f"// Zoë\r\n{code}".encode("utf-16" if "ash" in name else "cp1252")
            )
    result = run("canvas.zip", *VS)
    assert limits(result) == {"ashann": 25, "birchbo": 15}
    assert {each["kind"] for each in result["warnings"]} == {"built-in"}
    [rejected] = result["rejected"]
    assert rejected["name"] == "cedarcy" and "variable Limit" in rejected["reason"]


@needs_java
def test_in_a_shared_folder_a_classmate_hides_nothing_of_javas(run):
    write("class/ann.java", holds_at("Math.max(Shared.LIMIT, 0)"))
    write("class/Shared.java", "class Shared { static int LIMIT = 25; }")
    write("class/Math.java", "class Math { static int max(int a, int b) { return 10; } boolean shouldRoll(int turnTotal) { return turnTotal < 15; } }")  # fmt: skip
    result = run("class", *VS)
    assert limits(result) == {"ann": 25, "Math": 15} and not result["rejected"]


@needs_java
def test_a_lone_initial_is_the_turn_total_with_a_warning(run):
    result = run(CLASSES / "other-languages", *VS)
    assert "short for 'turnTotal'" in warnings_of(result, "Bot")
    assert by_name(result["standings"])["Bot"]["win_rate"] == pytest.approx(
        run("hold-at-21", *VS)["standings"][0]["win_rate"]
    )


@needs_java
@pytest.mark.parametrize("packed", [False, True], ids=["sources", "jar"])
def test_a_courses_own_classes_and_call(run, packed):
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
    if packed:
        tools = find_jdk().home / "bin"
        subprocess.run([tools / "javac", "-d", "classes", "course/pig/Player.java"], check=True)
        with zipfile.ZipFile("course.jar", "w") as jar:
            jar.write("classes/pig/Player.class", "pig/Player.class")
    write("Ann.java", "public class Ann extends pig.Player { public boolean isRolling(int a, int b) { return b < (a + myScore) / 4; } }")  # fmt: skip
    entry = "--entry", "self.my_score = score; is_rolling(goal - score, turn_total)"
    result = run("Ann.java", *VS, *entry, "--classpath", "course.jar" if packed else "course")
    assert limits(result) == {"Ann": 25} and not result["standings"][0]["live"]
    assert "--classpath course" in result["command"]


@needs_java
def test_a_call_that_does_not_fit_is_not_rounded(cli):
    write("Bot.java", holds_at(10))
    checked = cli("check", "Bot.java", "--entry", "shouldRoll(turn_total / 2)", status=1)
    assert "turn_total / 2 cannot be given to 'turnTotal'" in checked.prose


@needs_java
def test_a_constructors_arguments_are_parameters(cli):
    classes("Steady", {"Steady": "int limit; Steady() { this(10); } Steady(int limit) { this.limit = limit; } " + decide("turnTotal < limit")})  # fmt: skip
    tuned = cli("tune", "Steady.java", "limit=15,25", *VS, "--format", "json").json
    assert [round(each["win_rate"], 4) for each in tuned["trials"]] in ([0.4425, 0.5117], [0.5117, 0.4425])  # fmt: skip


@needs_java
def test_it_reads_its_files_and_writes_in_a_copy(run):
    reads = 'static int limit; static { try { limit = new Scanner(new java.io.File("limit" + 1 + ".txt")).nextInt(); } catch (Exception e) {} } '
    writes = 'static { try { new java.io.FileWriter("limit1.txt").close(); } catch (Exception e) {} } '  # fmt: skip
    classes("class/Reads", {"Reads": reads + decide("turnTotal < limit")})
    classes("class/Writes", {"Writes": writes + decide("turnTotal < 15")})
    write("class/limit1.txt", "25")
    result = run("class", *VS)
    assert limits(result) == {"Reads": 25, "Writes": 15}
    assert "changed limit1.txt in a private copy" in warnings_of(result, "Writes")
    assert Path("class/limit1.txt").read_text() == "25"


@needs_java
def test_the_starter_plays_and_watch_shows_its_prints(cli):
    cli("new", "my-bot.java")
    starter = Path("strategies/MyBot.java")
    starter.write_text(starter.read_text().replace("return t", 'System.out.println("é " + score); return t'))  # fmt: skip
    assert "[MyBot] é 0" in cli("watch", "MyBot", "hold-at-20", "--seed", 1).out
    entry = "--entry", "self.score = score; isRolling(opponent_score, turn_total)"
    cli("new", "Other.java", *entry)
    assert "OK, solvable" in cli("check", "Other", *entry).out


@needs_java
def test_it_finds_its_data_where_an_ide_would_or_is_warned(run):
    reads = "static int limit = 10; static {{ try {{ limit = new Scanner({}).nextInt(); }} catch (Exception e) {{}} }} ".format
    opens = {
        "Root": 'new java.io.File("data/limit.txt")',
        "Resource": 'Resource.class.getResourceAsStream("/table.txt")',
        "Lost": 'new java.io.File("C:/Users/me/lost.txt")',
    }
    classes("ann/src/main/java/pig/bots", {name: reads(code) + decide("turnTotal < limit") for name, code in opens.items()})  # fmt: skip
    write("ann/data/limit.txt", "25")
    write("ann/src/main/resources/table.txt", "15")
    result = run("ann", *VS)
    assert limits(result) == {"bots.Root": 25, "bots.Resource": 15, "bots.Lost": 10}
    assert "names C:/Users/me/lost.txt, which it will not find" in warnings_of(result, "bots.Lost")


@needs_java
def test_nobody_gets_the_wrong_helper(run):
    limit = "class Limit {{ static int N = {}; }}".format
    write("Limit.java", limit(10))  # The course's stub.
    write("class/ann/Limit.java", limit(25))
    write("class/ann/Ann.java", holds_at("Limit.N"))
    write("class/ann/Extra.java", "class Extra { static int N = 15; }")
    write("class/Bo.java", holds_at("Limit.N") + " class Secret { static int N = 30; }")
    write("class/Cy.java", holds_at("Extra.N + Secret.N"))
    write("class/Di.java", holds_at("Mode.Greedy.ordinal() * 15") + " enum Mode { Safe, Greedy }")
    write("class/Greedy.java", "class Greedy { boolean goOn(int n) { return oops } }")
    result = run("class", *VS, "--classpath", ".")
    assert limits(result) == {"Ann": 25, "Bo": 10, "Di": 15}
    assert names(result["rejected"]) >= {"Cy", "Greedy"}
