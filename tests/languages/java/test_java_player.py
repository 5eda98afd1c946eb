"""Strategies in a real host. They are compiled together, and most are loaded in turn in one JVM."""

from contextlib import contextmanager
from functools import partial

import pytest
from java_samples import at_turn_totals, decide, line_of, one_file
from support import needs_java, write

from tournament.entrants import judge
from tournament.entrants.evidence import Doubt, by_evidence
from tournament.entrants.rehearsal import rehearse
from tournament.languages.java.language import Java
from tournament.languages.language import Setting, Wanted
from tournament.messages.faults import Fault
from tournament.messages.warnings import WillNotRepeat
from tournament.options.options import Options
from tournament.pig.questions import TURN_TOTAL
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.submissions.reading import read_file

pytestmark = [needs_java, pytest.mark.xdist_group("java-player")]

# Every strategy in the first three tables holds at 25.
PROVABLY_PURE = {
    "Field": "int limit = 25; " + decide("turnTotal < limit"),
    "Table": "static int[] t = new int[101]; static { Arrays.fill(t, 25); } " + decide("turnTotal < t[turnTotal]"),
    "Unused": "Random r = new Random(); Scanner in = new Scanner(System.in); static int n; public static void main(String[] a) { n = (int) Math.random(); System.exit(n); } " + decide("turnTotal < 25"),
    "Words": "enum Move { ROLL, HOLD } " + decide("switch (turnTotal / 25) { case 0, -1, -2 -> Move.ROLL; default -> Move.HOLD; }", returns="Move"),
    "Sparse": decide('switch (turnTotal) { case 1000, 5000 -> "x"; default -> turnTotal < 25 ? " Roll" : "bank"; }', "int n = 0; n += 1000;", returns="String"),
    "Record": "record P(int n) {} " + decide("new P(turnTotal).n() < 25 && new P(1).equals(new P(1))"),
    "Switch": decide('switch ("" + turnTotal / 25) { case "0" -> true; default -> false; }'),
    "Holds": "record P(int[] limits) {} " + decide("turnTotal < new P(t).limits()[0]") + " static int[] t = {25};",
    "Overrides": "static abstract class B { int limit() { return (int) (Math.random() * 9); } } B b = new B() { int limit() { return 25; } }; " + decide("turnTotal < b.limit()"),
}  # fmt: skip
PURE_WHEN_WATCHED = {
    "Scratch": "static final List<Integer> L = List.of(20, 5); " + decide("turnTotal < a[0]", "int[] a = {0}; for (int n : L) a[0] += n;"),
    "Memo": "static Map<Integer, Boolean> m = new HashMap<>(); " + decide("m.computeIfAbsent(turnTotal, t -> t < 25)"),
    "Hashing": decide('turnTotal < 25 && Arrays.hashCode(new int[] {1}) + "a".hashCode() > 0'),
    "Opaque": "static Comparator<Integer> c = Comparator.comparing(x -> x); " + decide('c.compare(turnTotal, 25) < 0 && "a".hashCode() > 0'),
    "Lazy": "static int[] t; " + decide("turnTotal < t[0]", "if (t == null) t = new int[] {25};"),
    "Console": "java.io.PrintStream out = new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out), true); " + decide("turnTotal < 25", "out.println(turnTotal);"),
}  # fmt: skip
IMPURE = {
    "Counts": ("int n; " + decide("turnTotal < 25 || ++n < 0"), "between decisions, in 'n' ({line})"),
    "Rare": ("static int n; " + decide("turnTotal < 25 || n == 1_000_000_000", "n++;"), "in 'n'"),
    "Games": ("static int games; Games() { games++; } " + decide("turnTotal < 25 || games < 0"), "between games, in 'games'"),
    "Resets": ("int last; " + decide("turnTotal < 25", "last = turnTotal < 25 ? turnTotal : 0;"), "in 'last'"),
    "Array": ("static final int[] seen = new int[9]; " + decide("turnTotal < 25", "seen[turnTotal % 9]++;"), "in 'seen'"),
    "Letters": ("static char[] last = {0}; " + decide("turnTotal < 25", "Character.toChars(turnTotal, last, 0);"), "in 'last'"),
    "Log": ("final List<Integer> log = new ArrayList<>(); " + decide("log.add(1) && turnTotal < 25"), "in 'log'"),
    "Adds": ("Map<Integer, Integer> m = new HashMap<>(); " + decide("turnTotal < m.computeIfAbsent(turnTotal, t -> 25)"), "in 'm'"),
    "Tallies": ("static Map<Integer, Integer> m = new HashMap<>(); " + decide("turnTotal < 25 || m.size() > 999", "m.put(turnTotal, 1);"), "in 'm'"),
    "Lambda": ("static Runnable r; static { int[] n = {0}; r = () -> n[0]++; } " + decide("turnTotal < 25", "r.run();"), "in 'r'"),
    "Printed": ('int n; public String toString() { return "" + n++; } ' + decide("turnTotal < 25", 'String s = "" + this;'), "in 'n'"),
    "Walks": ("Iterator<Integer> it = java.util.stream.Stream.generate(() -> 25).iterator(); " + decide("turnTotal < it.next()"), "'it' ({line}) cannot be inspected"),
    "Dice": (decide("turnTotal < 25 || Math.random() > 2"), "it uses chance ({line})"),
    "Clock": (decide("turnTotal < 25 || System.nanoTime() == 0"), "it uses the clock ({line})"),
    "Hidden": (decide("turnTotal < 25", 'System.setProperty("a", "b");'), "System.setProperty ({line})"),
    "Order": ("static Set<Integer> s = Set.of(25); " + decide("turnTotal < s.iterator().next()"), "that Java shuffles"),
    "Copied": ("static List<Integer> l = new ArrayList<>(Set.of(25)); " + decide("turnTotal < l.get(0)"), "that Java shuffles"),
    "Big": (decide("turnTotal < 25 || new java.math.BigInteger(5, new Random()).signum() < 0"), "it uses chance"),
    "Compares": ("static Comparator<Integer> c; static { int[] n = {0}; c = Comparator.comparingInt(x -> x + n[0]++ % 1); } " + decide("c.compare(turnTotal, 25) < 0"), "cannot be inspected"),
    "Hashes": ("static class Key {} " + decide("turnTotal < 25 && s.iterator().hasNext()", "Set<Key> s = new HashSet<>(); s.add(new Key());"), "that Java shuffles"),
}  # fmt: skip
UNREPEATABLE = {"Clock", "Order", "Copied", "Hashes"}

# Each gives a number that comes from an object's address, by a roundabout way.
DEFAULT_HASHES = {
    "OfItsText": "new Object().toString().hashCode()",
    "OfJoinedText": '("" + this).hashCode()',
    "OfAnArray": "Arrays.hashCode(new Object[] {this})",
    "OfAList": "List.of(this).hashCode()",
    "OfSeveral": "Objects.hash(this)",
}
USE_A_DEFAULT_HASH = {name: decide(f"({hash} & 1023) / 1024.0", returns="double") for name, hash in DEFAULT_HASHES.items()}  # fmt: skip
USE_A_DEFAULT_HASH["OfARecord"] = "enum Mood { CALM } record State(Mood mood) {} " + decide("(new State(Mood.CALM).hashCode() & 1023) / 1024.0", returns="double")  # fmt: skip

ROLL_FOUR_TIMES_IN_FIVE = {
    "Shared": decide("Math.random() < 0.8"),
    "Fresh": decide("new Random().nextInt(5) > 0"),
    "Seeded": "static Random r = new Random(42); " + decide("r.nextDouble() < 0.8"),
    "Threads": decide("java.util.concurrent.ThreadLocalRandom.current().nextInt(0, 5) > 0"),
    "Shuffles": decide("a.get(0) > 0", "var a = Arrays.asList(0, 1, 1, 1, 1); Collections.shuffle(a);"),
    "Subclass": "Random r = new Random() {}; " + decide("r.nextInt(5) > 0"),
    "Given": decide("rng.nextInt(5) > 0", arguments="Random rng"),
}  # fmt: skip

# Each gives a number that changes once an hour, or less often.
HOURS = {
    "Millis": "System.currentTimeMillis() / 3_600_000",
    "Nanos": "System.nanoTime() / 3_600_000_000_000L",
    "OldDate": "new Date().getTime() / 3_600_000 + new Date(0).getTime()",
    "OldCalendar": "Calendar.getInstance().get(Calendar.HOUR_OF_DAY)",
    "Moment": "java.time.Instant.now().getEpochSecond() / 3600",
    "Day": "java.time.LocalDate.now().getDayOfYear()",
    "Time": "java.time.LocalTime.now().getHour()",
}
READ_THE_CLOCK = {name: decide(f"({hours}) % 24 / 24.0", returns="double") for name, hours in HOURS.items()}  # fmt: skip

FAULTS = {
    "Throws": (decide("turnTotal < 10 / (turnTotal - 4) + 50"), "ArithmeticException at turn_total=4"),
    "Asks": (decide("true", "for (boolean ok = false; !ok; ) try { ok = new Scanner(System.in).nextInt() > 0; } catch (Exception e) {}"), "read System.in"),
    "Recurs": (decide("shouldRoll(turnTotal)"), "keeps calling itself"),
    "Loads": ('static int n = Integer.parseInt("x"); ' + decide("true"), "NumberFormatException while loading"),
    "Number": (decide("turnTotal", returns="int"), "shouldRoll returned 2 at turn_total=2"),
    "Word": (decide('"maybe"', returns="String"), 'shouldRoll returned "maybe"'),
    "Thing": (decide("new ArrayList<>()", returns="Object"), "shouldRoll returned a ArrayList object"),
}  # fmt: skip
FATAL_FAULTS = {
    "Hangs": (decide("true", "while (turnTotal > 0) Thread.onSpinWait();"), "timed out"),
    "Sleeps": (decide("true", "Thread.sleep(100_000);"), "timed out"),
    "Exits": (decide("true", "System.exit(0);"), "called System.exit at turn_total=2"),
    "Hoards": (decide("true", "var all = new ArrayList<long[]>(); while (turnTotal > 0) all.add(new long[99_999]);"), "ran out of memory"),
}  # fmt: skip

BODIES = {
    **PROVABLY_PURE,
    **PURE_WHEN_WATCHED,
    **ROLL_FOUR_TIMES_IN_FIVE,
    **READ_THE_CLOCK,
    **USE_A_DEFAULT_HASH,
    **{name: body for name, (body, _) in (IMPURE | FAULTS | FATAL_FAULTS).items()},
    "Bulky": "int[] table = new int[20_000]; " + decide("turnTotal < 25"),
}
OPTIONS = Options(rules=Rules())


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Starts a JVM that can load any of the strategies."""
    path = tmp_path_factory.mktemp("player") / "all.java"
    write(path, one_file(BODIES))
    source = read_file(path, path.name)
    with Pool(OPTIONS.limits) as pool:
        program = Java().build(source, None, OPTIONS, pool).program

    @contextmanager
    def started(options):
        with Pool(options.limits) as pool, program.start(Setting(source, options), pool) as player:
            yield player

    return started


@pytest.fixture(scope="module")
def player(start):
    with start(OPTIONS) as player:
        yield player


def load(player, name):
    player.load(Wanted(f"all.{name}", None, {}), seed=1)


def watch_it_hold_at_25(player):
    player.begin(1, in_order=True, watched=True)
    answers = rehearse(player, Rules(), games=5)
    assert answers.chances.tolist() == (answers.rows[:, TURN_TOTAL] < 25).tolist()
    return player.observe()


def answers_of(player, name, seed, turn_totals):
    load(player, name)
    player.begin(seed, in_order=True)
    return player.ask(at_turn_totals(turn_totals)).tolist()


@pytest.mark.parametrize("name", PROVABLY_PURE | PURE_WHEN_WATCHED)
def test_nothing_casts_doubt_on_a_pure_strategy(player, name):
    load(player, name)
    assert player.prove().is_pure == (name in PROVABLY_PURE)
    assert judge.doubt_in(watch_it_hold_at_25(player)) is None


@pytest.mark.parametrize("name", USE_A_DEFAULT_HASH)
def test_a_roundabout_default_hash_is_not_written_down(player, name):
    reload = partial(player.load, Wanted(f"all.{name}", None, {}))
    reload(1)
    assert not player.prove().is_pure
    with pytest.raises(Doubt):
        by_evidence(player, reload, Rules(), ["turn_total"])


@pytest.mark.parametrize("name", IMPURE)
def test_an_impure_strategy_is_found_out(player, name):
    _, why = IMPURE[name]
    load(player, name)
    assert not player.prove().is_pure
    seen = watch_it_hold_at_25(player)
    assert why.format(line=f"line {line_of(name, BODIES)}") in str(judge.doubt_in(seen))
    is_warned = any(isinstance(warning, WillNotRepeat) for warning in judge.warnings_in(seen))
    assert is_warned == (name in UNREPEATABLE)


@pytest.mark.parametrize(("name", "is_bulky"), [("Field", False), ("Bulky", True)])
def test_an_instance_is_weighed(player, name, is_bulky):
    load(player, name)
    assert player.prove().is_bulky == is_bulky


@pytest.mark.parametrize("name", ROLL_FOUR_TIMES_IN_FIVE)
def test_chance_follows_the_seed_and_is_unbiased(player, name):
    turn_totals = [2] * 10_000
    answers = answers_of(player, name, 1, turn_totals)
    assert sum(answers) / len(answers) == pytest.approx(0.8, abs=0.015)
    assert answers == answers_of(player, name, 1, turn_totals)
    assert answers != answers_of(player, name, 2, turn_totals)
    assert judge.doubt_in(player.observe()) or name == "Given"  # Asking for rng makes that live.


def test_chance_is_the_same_in_another_process(start, player):
    turn_totals = [2] * 100
    with start(OPTIONS) as other:
        for name in ROLL_FOUR_TIMES_IN_FIVE:
            assert answers_of(other, name, 1, turn_totals) == answers_of(
                player, name, 1, turn_totals
            )


@pytest.mark.parametrize("name", READ_THE_CLOCK)
def test_each_load_has_a_time_of_its_own(player, name):
    hours = set()
    for seed in range(12):
        player.load(Wanted(f"all.{name}", None, {}), seed)
        player.begin(1, in_order=True)
        hours.update(player.ask(at_turn_totals([2])))
    assert len(hours) > 4


def fault_of(player, name):
    with pytest.raises(Fault) as raised:
        answers_of(player, name, 1, [2, 3, 4])
    return raised.value


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_has_a_reason_and_a_line(player, name):
    _, reason = FAULTS[name]
    fault = fault_of(player, name)
    assert reason in str(fault.reason)
    assert fault.line == line_of(name, BODIES)


@pytest.mark.parametrize("name", FATAL_FAULTS)
def test_a_fault_that_ends_the_process_has_them_too(start, name):
    _, reason = FATAL_FAULTS[name]
    with start(Options(rules=Rules(), timeout=1, memory=200)) as player:
        fault = fault_of(player, name)
    assert reason in str(fault.reason)
    assert fault.line == line_of(name, BODIES)
