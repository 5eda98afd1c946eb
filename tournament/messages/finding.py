"""What is said while entrants are found: which file plays, and whose it is."""

from typing import Literal

from tournament.messages.files import NotEntered
from tournament.messages.message import Message
from tournament.pig.arguments import ARGUMENTS, FUNCTION_NAME
from tournament.pig.entry import BLANK
from tournament.support.errors import flag, unless_served
from tournament.support.text import counted, listed

ARGUMENTS_SUGGESTED = 5


class OffersNoStrategy(Message):
    def text(self) -> str:
        return "it offers no strategy."


class ReplacesBuiltIn(Message):
    built_in: str

    def text(self) -> str:
        return f"replaces the built-in {self.built_in}."


class NamesHiddenFiles(Message):
    files: tuple[str, ...]

    def text(self) -> str:
        return f"names {listed(self.files)}, which the sandbox hides from it."

    def others(self) -> tuple[str, ...]:
        return self.files  # The usual reason to hide a file is that it is somebody else's.


class OnlyImports(Message):
    file: str

    def text(self) -> str:
        return f"it only imports the strategy in {self.file}."

    def others(self) -> tuple[str, ...]:
        return (self.file,)


class ImporterNotEntered(NotEntered):
    kind = "imports"


class TryEntry(Message):
    """Most files define some other function, which `--entry` could call."""

    files: int
    function: str
    their_arguments: tuple[str, ...]
    our_arguments: tuple[str, ...]  # With a blank for each whose meaning is unsure.

    def text(self) -> str:
        advice = (
            f"{counted(self.files, 'file has', 'files have')} no {FUNCTION_NAME}, but "
            f"{self.function}({', '.join(self.their_arguments)}). "
            f'Try --entry "{self.function}({", ".join(self.our_arguments)})"'
        )
        pairs = zip(self.their_arguments, self.our_arguments, strict=True)
        unsure = [repr(theirs) for theirs, ours in pairs if ours == BLANK]
        if not unsure:
            return f"{advice}."
        return (
            f"{advice}, with what {listed(unsure)} should get in place of {BLANK}: "
            f"{listed(ARGUMENTS[:ARGUMENTS_SUGGESTED], 'or')}, or a tuple or dict of them."
        )


# The choice among one student's files.


class SeveralStrategyFiles(Message):
    files: tuple[str, ...]
    usual_file: str | None  # The name that would mark the one to play, if any would.

    def text(self) -> str:
        problem = f"the submission has several strategy files: {listed(self.files)}. Keep one"
        if not self.usual_file:
            return f"{problem}."
        for_a_teacher = unless_served(f" A teacher can choose with {flag('file')}.", instead="")
        return f"{problem}, or call it {self.usual_file}.{for_a_teacher}"


class SeveralStrategiesInFile(Message):
    strategies: tuple[str, ...]

    def text(self) -> str:
        return f"it defines several strategies: {listed(self.strategies)}. Keep one."


class FileChosen(Message):
    kind = "chosen"
    passed_over: tuple[str, ...]
    reason: Literal["age", "name", "attachment"]

    def text(self) -> str:
        why = {
            "age": "is newer",
            "name": "is so named",
            "attachment": "has the highest attachment id",
        }
        return f"this file plays, since it {why[self.reason]}, and {self.detail()}."

    def detail(self) -> str:
        return f"not {listed(self.passed_over)}"


class OtherFileNotEntered(NotEntered):
    """One of a student's files plays, but they may have meant this one."""

    kind = "broken"


class EarlierWorkReplaced(Message):
    """A student is in several downloads, with other files in each."""

    kind = "replaced"
    earlier: tuple[str, ...]

    def text(self) -> str:
        return f"this submission counts, since it comes later, and {self.detail()}."

    def detail(self) -> str:
        return f"not the one in {listed(self.earlier)}"


class NamesakeReplaced(EarlierWorkReplaced):
    """Only the name shows that it is one student, since the downloads give them other ids."""

    def text(self) -> str:
        return (
            f"this submission counts, and {self.detail()}, which has the same name but another "
            "number. If they are two students, use a roster that lists both."
        )


class NamedLikeATest(Message):
    def text(self) -> str:
        return "it is named like a test."


# The roster.


class RosterProblem(Message):
    kind = "unmatched"


class MatchesNobody(RosterProblem):
    def text(self) -> str:
        return "matches nobody on the roster. Give the file and the roster the same name or id."


class MatchesSeveral(RosterProblem):
    students: tuple[str, ...]

    def text(self) -> str:
        return f"matches {listed(self.students)} on the roster, so it is given to none."

    def others(self) -> tuple[str, ...]:
        return self.students


class OneOfSeveralMatches(RosterProblem):
    submissions: int
    student: str

    def text(self) -> str:
        return f"is one of {self.submissions} submissions that match {self.student}."

    def others(self) -> tuple[str, ...]:
        return (self.student,)


class TakenToBeInGroup(RosterProblem):
    group: str

    def text(self) -> str:
        return f"has no group on the roster, and so is given the work of {self.group!r}."


class MayBeGroupWork(Message):
    def text(self) -> str:
        return (
            "some work is under a name that is no student's, and some students are missing. "
            "If they worked in groups, add a column to the roster that names each one's group."
        )


class IdWithOtherName(RosterProblem):
    submitter: str
    student: str

    def text(self) -> str:
        return f"{self.submitter} has the id of {self.student}, but not the name."

    def others(self) -> tuple[str, ...]:
        return self.submitter, self.student  # Either may be a stranger to whoever reads this.


# A server's students who have submitted, and yet have no entry.


class WorkLeftOut(Message):
    kind = "left out"


class RemovedByTheTeacher(WorkLeftOut):
    def text(self) -> str:
        return "submitted work, but the teacher has removed it."


class SetAsideByTheServer(WorkLeftOut):
    def text(self) -> str:
        return "submitted work, but the server failed on it. It tries again at its next start."
