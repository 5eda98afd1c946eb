"""Writes tips for a Java method, in its own names and with answers of the type that it returns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tournament.engine.lines import AND, OR, VALUES, TipLine
from tournament.languages.editing import USUAL_STEP, Editor, Pasted, ToEdit, indent_of
from tournament.languages.java import values
from tournament.languages.java.bytecode.classes import classes_of, simple_name
from tournament.languages.java.contract import Contract, contract_of
from tournament.languages.java.javafile import Heading, JavaFile
from tournament.languages.java.launch import JavaProgram
from tournament.languages.java.strategies import strategies_in
from tournament.pig.answers import meaning_of_word
from tournament.pig.arguments import camel_case
from tournament.submissions.sources import text_of

_JOINERS = {AND: " && ", OR: " || "}
_YES_AND_NO = ("true", "false")
# How to say "roll" and "hold", by the type that is returned. Any other can take a boolean.
_ANSWERS = {
    **dict.fromkeys(["I", "J", "F", "D", "Ljava/lang/Integer;", "Ljava/lang/Number;"], ("1", "0")),
    **dict.fromkeys(["C", "Ljava/lang/Character;"], ("'r'", "'h'")),
    "S": ("(short) 1", "(short) 0"),
    "B": ("(byte) 1", "(byte) 0"),
    "Ljava/lang/Long;": ("1L", "0L"),
    "Ljava/lang/Float;": ("1f", "0f"),
    "Ljava/lang/Double;": ("1.0", "0.0"),
    values.STRING: ('"roll"', '"hold"'),
}
_QUOTED_WORD = re.compile(r"""(["'])(\w+)\1""")


@dataclass(frozen=True, kw_only=True)
class JavaEditor(Editor):
    answers: tuple[str, str]  # For rolling and for holding.
    file: JavaFile | None = None
    heading: Heading | None = None

    def code(self, line: TipLine) -> list[str]:
        comparisons, joiner = line.condition
        # With a bare `return`, javac would refuse the code below it as unreachable.
        condition = self.spelt(_JOINERS[joiner].join(comparisons)) or "true"
        return [f"if ({condition}) {{", f"{self.step}return {self._written(line.answer)};", "}"]

    def _written(self, answer: bool | str) -> str:
        roll, hold = self.answers
        if isinstance(answer, bool):
            return roll if answer else hold
        if self.answers == _YES_AND_NO:
            return self.spelt(answer)
        return f"{self.spelt(answer)} ? {roll} : {hold}"

    def pasted(self, code: Sequence[str], new_values: Sequence[str]) -> Pasted:
        assert self.file and self.heading
        text, heading = self.file.text, self.heading
        end_of_arguments = len(self.file.code[: heading.closes_at].rstrip())
        added = "".join(f", int {self.new_names[value]}" for value in new_values)
        if not heading.arguments:
            added = added.removeprefix(", ")
        top = text[:end_of_arguments] + added + text[end_of_arguments : heading.body_at]
        lines = [top, *(self.indent + line for line in code), text[heading.body_at :]]
        changed_line = top[top.rfind("\n", 0, end_of_arguments) + 1 :].splitlines()[0]
        return Pasted("\n".join(lines), changed_line, heading.line)


def editor_for(strategy: ToEdit) -> JavaEditor:
    assert isinstance(strategy.program, JavaProgram)
    source = strategy.source
    classes = classes_of(strategy.program.bytecode)
    class_name = strategies_in(classes, source.name, strategy.entry)[strategy.wanted.name]
    contract = contract_of(classes, class_name, strategy.entry)
    file = JavaFile(source.path, text_of(source))
    heading = _heading_of(contract, file)
    body = slice(heading.body_at, _end_of_body(heading, file)) if heading else slice(0)

    names = _names_in(contract)
    # An argument whose meaning was guessed is understood only while it is alone.
    can_add = not contract.entry and not contract.guesses
    taken = set(re.findall(r"[\w$]+", file.code[body]))
    new_names = {value: camel_case(value) for value in VALUES if can_add and value not in names}
    editor = JavaEditor(
        function=contract.method.name,
        names=names,
        new_names={value: name for value, name in new_names.items() if name not in taken},
        answers=_answers_of(contract, _type_as_written(heading, file), file.text[body]),
    )
    return _at_the_top_of(heading, editor, file) if heading else editor


def _at_the_top_of(heading: Heading, editor: JavaEditor, file: JavaFile) -> JavaEditor:
    lines = file.text.split("\n")
    brace_line = file.text.count("\n", 0, heading.body_at) + 1
    outer = indent_of(lines[heading.line - 1])
    indent = next((indent_of(line) for line in lines[brace_line:] if line.strip()), "")
    if len(indent) <= len(outer):
        indent = outer + USUAL_STEP
    spot = f"just after the {{ in line {brace_line}"
    step = indent[len(outer) :]
    return replace(editor, spot=spot, indent=indent, step=step, file=file, heading=heading)


def _heading_of(contract: Contract, file: JavaFile) -> Heading | None:
    """Of overloads, it is the last that starts before the method's first instruction."""
    first_instruction = contract.line_of(contract.method) or 0
    headings = [
        heading
        for heading in file.headings()
        if heading.name == contract.method.name
        and list(heading.arguments) == contract.method.argument_names
        and heading.line <= first_instruction
    ]
    return headings[-1] if headings else None


def _end_of_body(heading: Heading, file: JavaFile) -> int:
    depth = 1
    for brace in re.compile("[{}]").finditer(file.code, heading.body_at):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return len(file.code)


def _names_in(contract: Contract) -> dict[str, str]:
    """The slots for fields come first, so an argument for the same value takes their place."""
    arguments = contract.method.argument_names
    owner = "" if contract.method.is_static else "this."
    fields = [(owner if each.name in arguments else "") + each.name for each in contract.fields]
    slots = zip(contract.slots, [*fields, *arguments], strict=False)
    return {slot.argument: name for slot, name in slots if slot.argument in VALUES}


def _type_as_written(heading: Heading | None, file: JavaFile) -> str | None:
    if not heading:
        return None
    start = heading.starts_at
    while re.fullmatch(r"[\w$.]", file.code[start - 1 : start]):  # As in Outer.Move
        start -= 1
    return file.code[start : heading.starts_at] + heading.returns


def _answers_of(contract: Contract, written_type: str | None, body: str) -> tuple[str, str]:
    """Where it answers in words, use its own: the course's game may understand nothing else."""
    returned = contract.method.return_type
    usual_roll, usual_hold = _ANSWERS.get(returned, _YES_AND_NO)
    class_name = returned[1:-1]
    words = {}
    if class_name in contract.classes:  # It is an enum.
        enum = written_type or simple_name(class_name)
        words = {name: f"{enum}.{name}" for name in contract.classes[class_name].fields}
    elif usual_roll[0] in "\"'":
        words = {word[2]: word[0] for word in _QUOTED_WORD.finditer(body) if word[1] in usual_roll}
    by_meaning = {meaning_of_word(word): written for word, written in words.items()}
    return by_meaning.get(1.0, usual_roll), by_meaning.get(0.0, usual_hold)
