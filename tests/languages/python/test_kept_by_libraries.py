"""A memory is found even if only a library's code, or Python itself, gets at it."""

import sys
from textwrap import dedent
from types import SimpleNamespace

import pytest
from in_process import activity, contract_of, modules

from tournament.languages.python.inspection.proof import inspect_code
from tournament.languages.python.inspection.watch import Watch

START = """
import abc, collections, enum, functools, io, itertools, logging, random, typing
import numpy
seen = []
def tick(*ignored):
    seen.append(1)
    return len(seen)
"""

# Each has what it sets up, and then what a decision does.
REMEMBER = {
    "an enum's value": ("class Kept(enum.Enum): SEEN = []", "Kept.SEEN.value.append(1)"),
    "an enum's function": ("class Kept(enum.Enum): A = (tick,)", "Kept.A.value[0]()"),
    "a member that is never named": ("class Kept(enum.Enum): A = []", "Kept['A'].value.append(1)"),
    "a kind of property": ("class own(property): pass\nclass A: n = own(tick)\na = A()", "a.n"),
    "a kind of partial": ("class Own(functools.partial): pass\nf = Own(tick)", "f()"),
    "a kind of UserList": ("class Log(collections.UserList): pass\nlog = Log()", "log.append(1)"),
    "an exception": ("class Own(Exception): pass\nerror = Own([])", "error.args[0].append(1)"),
    "a generic class": ("class A(typing.Generic[typing.AnyStr]): f = tick\nB = A[str]", "B().f()"),
    "a partial's attribute": ("f = functools.partial(max)\nf.log = []", "f.log.append(1)"),
    "a cache's attribute": ("f = functools.cache(lambda: 0)\nf.log = []", "f.log.append(1)"),
    "a partial method": ("class A: f = functools.partialmethod(tick)", "A().f()"),
    "a variant": ("f = functools.singledispatch(lambda x: 0)\nf.register(int, tick)", "f(1)"),
    "a method's variant": (
        "class A:\n f = functools.singledispatchmethod(lambda *_: 0)\n f.register(int, tick)",
        "A().f(1)",
    ),
    "a kind of array": ("class Own(numpy.ndarray): pass\na = numpy.zeros(1).view(Own)", "a[0] += 1"),
}  # fmt: skip

HOLD_A_FUNCTION = {
    "as an attribute": ("f = numpy.vectorize(tick)", "f(1)"),
    "deeper in": ("steps = collections.ChainMap({'first': [tick]})", "steps['first'][0]()"),
}

CANNOT_BE_INSPECTED = {
    "a kind of iterator": ("class Own(itertools.count): pass\nown = Own()", "next(own)"),
    "a kind of file": ("class Own(io.StringIO): pass\nown = Own()", "own.getvalue()"),
    "a kind of generator": ("class Own(random.Random): pass\nown = Own(1)", "own.random()"),
}

NEED_A_CROSS_CHECK = {
    "print": ("class Log: write = tick\nlog = Log()", "print(file=log)"),
    "dict": ("class Table:\n def keys(self): return [] * tick()\ntable = Table()", "dict(table)"),
    "match": (
        "class A:\n __match_args__ = ('n',)\n n = property(tick)\na = A()",
        "match a:\n        case A(n): pass",
    ),
}

PURE = {
    "an enum": ("class Limit(enum.Enum): LOW, HIGH = [15], [25]", "max(x.value for x in Limit)"),
    "an abstract class": ("class A(abc.ABC): limit = 20\na = A()", "a.limit"),
    "an alias": ("Limits = list[int]", "Limits([20])"),
}

PURE_WHEN_WATCHED = {
    "a logger": ("class Own(logging.Logger): pass\nlog = Own('mine')", "log.debug('deciding')"),
    "an attribute that nothing uses": (
        "class Own(collections.UserDict): pass\ntable = Own()\ntable.rng = random.Random(1)",
        "table.get(0)",
    ),
    "an exception that has been raised": (
        "class Own(Exception): pass\nerror = Own()\ntry: raise error\nexcept Own: pass",
        "error.args",
    ),
}


def contract_for(setup, decision):
    return contract_of(f"{START}{dedent(setup)}\ndef should_roll():\n    {decision}")


def inspect(setup, decision):
    return inspect_code(contract_for(setup, decision), lambda: None, modules(), activity())


def watch_three_calls(setup, decision):
    contract = contract_for(setup, decision)
    watch = Watch(contract, modules(), activity())
    decide = watch.watching(contract.function)
    for _ in range(3):
        decide()
    return watch


@pytest.mark.parametrize("case", REMEMBER)
def test_a_memory_spoils_the_proof_and_is_seen_to_outlive_a_game(case):
    assert not inspect(*REMEMBER[case]).proof.is_forgetful
    watch = watch_three_calls(*REMEMBER[case])
    assert watch.memory
    assert watch.outlives_a_game


@pytest.mark.parametrize("case", HOLD_A_FUNCTION)
def test_a_function_inside_a_librarys_object_is_watched(case, monkeypatch):
    contract = contract_for(*HOLD_A_FUNCTION[case])
    for_pickle = SimpleNamespace(tick=contract.function.__globals__["tick"])
    monkeypatch.setitem(sys.modules, "mine", for_pickle)
    watch = Watch(contract, modules(), activity())
    watch.watching(contract.function)()
    assert not watch.reach.first_hidden()
    assert watch.outlives_a_game


@pytest.mark.parametrize("case", CANNOT_BE_INSPECTED)
def test_a_subclass_is_doubted_like_the_librarys_class(case):
    assert inspect(*CANNOT_BE_INSPECTED[case]).hidden


@pytest.mark.parametrize("case", NEED_A_CROSS_CHECK)
def test_code_that_python_runs_without_naming_it_spoils_the_proof(case):
    assert not inspect(*NEED_A_CROSS_CHECK[case]).proof.is_pure


@pytest.mark.parametrize("case", PURE)
def test_ordinary_use_of_these_is_still_proved_pure(case):
    assert inspect(*PURE[case]).proof.is_pure


@pytest.mark.parametrize("case", PURE_WHEN_WATCHED)
def test_a_subclass_that_keeps_nothing_casts_no_doubt(case):
    assert not inspect(*PURE_WHEN_WATCHED[case]).hidden
    assert not watch_three_calls(*PURE_WHEN_WATCHED[case]).memory
