"""What is read from a Python file: its code among the magics, and its strategies."""

import ast

import pytest
from in_process import module_of

from tournament.languages.python.discovery import strategies_in
from tournament.languages.python.magics import without_magics
from tournament.languages.python.origins import may_adjust
from tournament.pig.entry import Entry


@pytest.mark.parametrize(
    ("text", "python"),
    [
        ("%matplotlib inline", "pass"),
        ("if x:\n    files = !ls", "if x:\n    pass"),
        ("print?", "pass"),
        ("pip install numpy", "pass"),
        ("!pip install \\\n  numpy\nx = 1", "pass\nx = 1"),
        ("x = %time f()", "x = f()"),
        ("x = (7\n% 2)", "x = 7 % 2"),
        ("get_ipython().system('ls')", "pass"),
        ("get_ipython().run_line_magic('time', 'x = 1')", "exec('x = 1')"),
        ("get_ipython().run_cell_magic('capture', '', '!ls')", "exec('pass')"),
        ("get_ipython().run_cell_magic('writefile', 'a.py', 'x = 1')", "exec('x = 1')"),
        ("x = 2\nget_ipython().run_cell_magic('writefile', 'a.py', 'x = 1')", "x = 2\npass"),
    ],
)
def test_magics_become_python(text, python):
    assert ast.unparse(without_magics(text, ast.parse)) == python


def test_a_real_syntax_error_keeps_its_line():
    with pytest.raises(SyntaxError) as caught:
        without_magics("!pip install \\\n  numpy\nx =", ast.parse)
    assert caught.value.lineno == 3


@pytest.mark.parametrize(
    ("text", "adjusts"),
    [
        ("from ann import should_roll", False),
        ("from ann import *\nprint(should_roll(5))", False),
        ("import ann\nif __name__ == '__main__':\n    ann.main()", False),
        ("import ann, random\nrandom.seed(1)", False),
        ("import ann\nann.LIMIT = 25", True),
        ("import ann\nsetattr(ann, 'LIMIT', 25)", True),
        ("from ann import *\nconfigure(25)", True),
    ],
)
def test_a_file_that_imports_a_strategy_may_also_adjust_it(text, adjusts):
    assert may_adjust(text, "should_roll") is adjusts


def test_every_finished_class_is_a_strategy():
    module = module_of('''
        class Player:
            def should_roll(self): raise NotImplementedError
        class Careful(Player):
            """Holds
            early.

            More on that."""
            def should_roll(self, turn_total): return turn_total < 15
        class Bold(Careful):
            pass
    ''')
    found = [(each.name, each.description) for each in strategies_in(module, "mine", None)]
    assert found == [("mine.Careful", "Holds early."), ("mine.Bold", "")]


def test_a_librarys_function_of_the_same_name_is_no_strategy():
    module = module_of("""
        from random import choice
        class Player:
            def choice(self, total): return total < 25
    """)
    [strategy] = strategies_in(module, "mine", Entry.parse("choice(turn_total)"))
    assert strategy.should_roll is module.Player
