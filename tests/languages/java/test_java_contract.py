"""Which classes are strategies, and how each is called. No JVM is started but javac's."""

import ast

import numpy as np
import pytest
from java_samples import at_turn_totals, compiled_by, decide, line_of, one_file
from support import needs_java

from tournament.languages.java import requests
from tournament.languages.java.bytecode.classes import Classes
from tournament.languages.java.contract import contract_of
from tournament.languages.java.javafile import JavaFile
from tournament.languages.java.slots import numbers_for
from tournament.languages.java.strategies import offers_of, strategies_in
from tournament.messages.faults import Fault
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules

pytestmark = [needs_java, pytest.mark.xdist_group("java-contract")]

BODIES = {
    "Plain": decide("true", arguments="int[] history, long score, Random rng"),
    "Initial": decide("true", arguments="int t"),
    "Overloads": decide("true") + " private " + decide("true", arguments="int score, int goal"),
    "Twice": decide("true") + decide("true", arguments="int score, int goal"),
    "Void": "void shouldRoll(int turnTotal) {}",
    "Synonym": decide("true", arguments="int myScore, int turnTotal"),
    "Stranger": decide("true", arguments="int weather"),
    "Text": decide("true", arguments="String turnTotal"),
    "Listed": decide("true", arguments="Set<Integer> history"),
    "Unmakeable": "Unmakeable(int[] table) {} " + decide("true"),
    "Limited": "Limited(int limit) {} " + decide("true"),
    "Needs": "Needs(String name) {} Needs(String name, int limit) {} " + decide("true"),
    "Course": "int myScore; final int goal = 100; boolean isRolling(int needed, int pot) { return true; }",
    "Static": "int myScore; static boolean isRolling() { return true; }",
    "BaseBot": decide("true"),
    "Built extends BaseBot": "",
    "Outer": "static class Inner { " + decide("true") + " }",
}  # fmt: skip


@pytest.fixture(scope="module")
def compiled(shared_javac):
    return compiled_by(shared_javac, {"all.java": one_file(BODIES)})


def contract(compiled, name, entry=None):
    return contract_of(Classes([compiled[name]]), name, entry and Entry.parse(entry))


@pytest.mark.parametrize(
    ("in_file", "entered"),
    [
        (["Plain", "Course"], {"ann": "Plain"}),
        (["Plain", "Initial"], {"ann.Plain": "Plain", "ann.Initial": "Initial"}),
        (["BaseBot", "Built"], {"ann": "Built"}),
        (["Outer", "Outer$Inner"], {"ann": "Outer$Inner"}),
        (["Outer", "Outer$Inner", "Plain"], {"ann": "Plain"}),
    ],
)
def test_which_classes_enter(compiled, in_file, entered):
    assert strategies_in(Classes([compiled[name] for name in in_file]), "ann", None) == entered


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("Plain", ("score", "history", "rng")),
        ("Initial", ("turn_total",)),
        ("Overloads", ("turn_total",)),
    ],
)
def test_arguments_go_by_name(compiled, name, arguments):
    assert contract(compiled, name).arguments == arguments


def test_a_lone_initial_is_taken_for_the_turn_total_with_a_warning(compiled):
    [warning] = contract(compiled, "Initial").guesses
    assert str(warning) == "'t' is taken to be short for 'turnTotal'. Spell it out."


def test_an_entry_sets_fields_and_arguments(compiled):
    entry = "self.my_score = score; is_rolling(goal - score, pot=turn_total)"
    slots = contract(compiled, "Course", entry).slots
    assert {slot.name: ast.unparse(slot.value) for slot in slots} == {
        "my_score": "score",
        "needed": "goal - score",
        "pot": "turn_total",
    }


@pytest.mark.parametrize(
    ("name", "entry", "reason"),
    [
        ("Twice", None, "it has 2 methods named shouldRoll. Keep one."),
        ("Void", None, "shouldRoll is void"),
        ("Synonym", None, "'myScore', which the game does not provide. Did you mean 'score'?"),
        ("Stranger", None, "It provides turnTotal, score, opponentScore, rolls, goal, opponentScores,"),
        ("Text", None, "'turnTotal' must be an int."),
        ("Listed", None, "'history' must be an int[] or a List<Integer>."),
        ("Unmakeable", None, "Unmakeable needs a constructor that takes no arguments."),
        ("Course", "is_rolling(score)", "cannot be called as is_rolling(score): it takes 2 arguments."),
        ("Course", "is_rolling(score, total=score)", "nothing is given for 'pot'."),
        ("Course", "is_rolling(score, len(history))", "history and rng, but not len(history)."),
        ("Course", "self.goal = goal; is_rolling(1, 2)", "has no field 'goal' that can be set."),
        ("Static", "self.my_score = score; is_rolling()", "it is static, and 'my_score' is not."),
    ],
)  # fmt: skip
def test_a_method_that_cannot_be_called_is_a_fault_at_its_line(compiled, name, entry, reason):
    with pytest.raises(Fault) as raised:
        contract(compiled, name, entry)
    assert reason in str(raised.value.reason)
    assert raised.value.line == line_of(name, BODIES)


def test_a_constructors_arguments_are_parameters(compiled):
    files = [JavaFile("all.java", one_file(BODIES))]
    offer = offers_of(Classes([compiled["Needs"]]), files, "ann", None).sound["ann"]
    assert list(offer.parameters) == ["name", "limit"]
    assert (offer.required, offer.name_parameter) == ({}, "name")

    offer = offers_of(Classes([compiled["Limited"]]), files, "ann", None).sound["ann"]
    assert list(offer.required) == ["limit"]
    assert "Limited needs 'limit' to be created" in str(offer.required["limit"].reason)
    assert offer.required["limit"].line == line_of("Limited", BODIES)


def test_parameters_must_be_those_of_one_constructor(compiled):
    needs = contract(compiled, "Needs")
    assert needs.constructor_for(["limit", "name"]).argument_names == ["name", "limit"]
    with pytest.raises(Fault) as raised:
        needs.constructor_for(["limit"])
    assert str(raised.value.reason) == "no constructor takes just limit."


def test_a_parameter_must_fit_its_type(compiled):
    needs = contract(compiled, "Needs")
    parameters = {"name": "Ann", "limit": 2.5}
    with pytest.raises(Fault) as raised:
        requests.load(needs, ["Needs"], needs.constructor_for(parameters), parameters, seed=1)
    assert str(raised.value.reason) == "its constructor's 'limit' cannot be 2.5."


def test_an_entrys_expressions_are_worked_out_for_each_position(compiled):
    course = contract(compiled, "Course", "is_rolling(goal - turn_total, turn_total)")
    numbers = numbers_for(course, at_turn_totals([2, 5]), Rules())
    assert np.frombuffer(numbers).tolist() == [98, 2, 95, 5]


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("turn_total / 2", "it can be 2.5"),
        ("turn_total * 10 ** 9", "it can be 5000000000"),
        ("turn_total > 1", "it can be True"),
        ("str(score)", "Java can be given only numbers"),
        ("goal / score", "division by zero"),
    ],
)
def test_a_value_that_does_not_fit_is_not_rounded(compiled, expression, cause):
    course = contract(compiled, "Course", f"is_rolling(goal, {expression})")
    with pytest.raises(Fault) as raised:
        numbers_for(course, at_turn_totals([2, 5]), Rules())
    assert str(raised.value.reason) == f"{expression} cannot be given to 'pot': {cause}."
