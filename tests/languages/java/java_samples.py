"""Builds small Java strategies. Many of them share one file, and so one JVM."""

import subprocess

import numpy as np

from tournament.engine.player import Positions
from tournament.languages.java.bytecode.classfile import ClassFile
from tournament.languages.java.toolchain import find_jdk
from tournament.pig import questions


def holds_at(limit, name="Bot", heading=""):
    return f"{heading} public class {name} {{ public boolean shouldRoll(int turnTotal) {{ return turnTotal < {limit}; }} }}"


def decide(answer, before="", arguments="int turnTotal", returns="boolean"):
    return f"{returns} shouldRoll({arguments}) throws Exception {{ {before} return {answer}; }}"


def one_file(bodies):
    """The text of a file with a class on each line, given each body by the name of its class."""
    lines = [f"class {name} {{ {body} }}" for name, body in bodies.items()]
    return "\n".join(["import java.util.*;", *lines])


def line_of(name, bodies):
    """The line that `one_file` puts that class on."""
    return 2 + list(bodies).index(name)


def compiled_by(compiler, texts):
    """The bytecode of each class in these files, by its name."""
    return {ClassFile(data).name: data for data in compiler.compile(find_jdk(), texts)}


def javac(*arguments):
    """Compiles as a course would, with none of our options."""
    options = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]  # These make it start sooner.
    subprocess.run([find_jdk().home / "bin" / "javac", *options, *arguments], check=True)


def at_turn_totals(turn_totals):
    """Positions in one game, with no points banked."""
    rows = np.zeros((len(turn_totals), questions.COLUMNS), np.int32)
    rows[:, questions.TURN_TOTAL] = turn_totals
    return Positions(rows)
