"""Why something that was handed in cannot be read as a strategy's file."""

from tournament.messages.message import Message
from tournament.support.errors import flag, unless_served
from tournament.support.text import listed, listed_briefly

MAX_FILES_NAMED = 6


class NotEntered(Message):
    """The warning for a file that may have been meant to play."""

    why: Message

    def text(self) -> str:
        return f"not entered: {self.why}"

    def others(self) -> tuple[str, ...]:
        return self.why.others()


class CodeNotEntered(NotEntered):
    """The file is no document or picture, which a student may well hand in beside their code."""

    kind = "skipped"


# Files that cannot be read.


class NotAnOrdinaryFile(Message):
    def text(self) -> str:
        return "it is a broken link, or not an ordinary file."


class FileTooLarge(Message):
    megabytes: int

    def text(self) -> str:
        return f"it is larger than {self.megabytes} MB."


class CannotBeRead(Message):
    cause: str

    def text(self) -> str:
        return f"it cannot be read: {self.cause}."


class CannotBeCollected(Message):
    """A folder could not be listed, or a student's file could not be copied."""

    cause: str

    def text(self) -> str:
        return f"it cannot be read ({self.cause})."


class LinkNotFollowed(Message):
    def text(self) -> str:
        return "it is a link, which the sandbox does not follow."


class DamagedNotebook(Message):
    def text(self) -> str:
        return "it is not a whole notebook. Open it in Jupyter, and save it again."


class CannotBeSent(Message):
    """A function or a class from the calling program could not be pickled."""

    cause: str

    def text(self) -> str:
        return (
            "it, or a module of yours that it uses, "
            f"cannot be sent to another process: {self.cause}"
        )


# Zips, and their members.


class ZipProblem(Message):
    """What is wrong with a zip. It can be said of a student's zip, or of the whole download."""

    def predicate(self) -> str:
        """Returns the sentence without its subject."""
        raise NotImplementedError

    def text(self) -> str:
        return f"it {self.predicate()}."


class CannotBeUnpacked(ZipProblem):
    cause: str

    def predicate(self) -> str:
        return f"cannot be unpacked: {self.cause}"


class NeedsPassword(ZipProblem):
    def predicate(self) -> str:
        return "cannot be unpacked: it needs a password"


class ZipTooDeep(ZipProblem):
    limit: int

    def predicate(self) -> str:
        return f"lies too deep: zips may be nested {self.limit} deep"


class ZipTooLarge(ZipProblem):
    files: int
    megabytes: int

    def predicate(self) -> str:
        return (
            f"is too large: zips may hold {self.files:,} files "
            f"and {self.megabytes} MB once unpacked, in all"
        )


class AlreadyUnpacked(Message):
    def text(self) -> str:
        return "it seems to have been unpacked already."


class MemberTooDeep(Message):
    limit: int

    def text(self) -> str:
        return f"it lies more than {self.limit} folders deep."


class UnknownCompression(Message):
    method: str

    def text(self) -> str:
        advice = unless_served(
            "Unpack the zip yourself, and use the folder.",
            instead="Zip it again with another program, or send the file itself.",
        )
        return f"it is compressed with {self.method}. {advice}"


# Files that are not code, or are not named as code.


class NotTheCodeItself(Message):
    what: str  # Such as "a PDF".
    endings: tuple[str, ...]

    def text(self) -> str:
        return f"it is {self.what}. Hand in the {listed(self.endings, 'or')} file itself."


class NotCode(Message):
    endings: tuple[str, ...]

    def text(self) -> str:
        return (
            f"it holds data, not code. A strategy is a {listed(self.endings, 'or')} file, "
            "which may read data that is beside it."
        )


class NotPlainText(Message):
    def text(self) -> str:
        return "it is not plain text, whatever its name says. Save the code from a code editor."


class SavedArray(Message):
    def text(self) -> str:
        advice = "Read it with numpy.load in a strategy's file, " + unless_served(
            "or in Python give the array itself to tournament.check or tournament.run.",
            instead="and send both in a zip.",
        )
        return f"it is a saved array, not code. {advice}"


class TableAsEntrant(Message):
    def text(self) -> str:
        advice = unless_served(
            f"A list of students is given to `run` as {flag('roster')}.",
            instead="If your strategy reads it, send both in a zip.",
        )
        return f"it is a table, not code. {advice}"


class OtherArchive(Message):
    def text(self) -> str:
        return "it is an archive, but not a .zip. Unpack it, or make it a .zip."


class UnsupportedLanguage(Message):
    language: str
    supported: tuple[str, ...]

    def text(self) -> str:
        return (
            f"it is {self.language}, which is not supported. "
            f"Write the strategy in {listed(self.supported, 'or')}."
        )


class HiddenByItsName(Message):
    first_character: str

    def text(self) -> str:
        return f"its name starts with {self.first_character!r}. Rename it."


class WebPage(Message):
    ending: str

    def text(self) -> str:
        return f"it is a web page, or text typed into one. Copy the code into a {self.ending} file."


class CodeAmongText(Message):
    ending: str

    def text(self) -> str:
        return f"it has code among other text. Copy the code into a {self.ending} file."


class WrongEnding(Message):
    language: str
    ending: str

    def text(self) -> str:
        return f"it is {self.language}, but its name does not end in {self.ending}. Rename it."


class MisnamedNotebook(Message):
    def text(self) -> str:
        return "it is a notebook with the wrong ending. Rename it to end in .ipynb."


class NotebookWithoutStrategy(Message):
    def text(self) -> str:
        return "it is a notebook that defines no strategy."


# Folders and submissions that lack a file.


class FolderLacksFile(Message):
    wanted: str

    def text(self) -> str:
        return f"it has no file named {self.wanted}."


class SubmissionLacksFile(Message):
    wanted: str
    files: tuple[str, ...]

    def text(self) -> str:
        return f"{flag('file')} wants {self.wanted}, but the submission has {some_of(self.files)}."


class SubmissionLacksCode(Message):
    languages: tuple[str, ...]
    files: tuple[str, ...]

    def text(self) -> str:
        return (
            f"the submission has no {listed(self.languages, 'or')} file. "
            f"It has {some_of(self.files)}."
        )


def some_of(names: tuple[str, ...]) -> str:
    """Lists a few names in full, and of many only the first few."""
    if len(names) > MAX_FILES_NAMED:
        return listed_briefly(names, MAX_FILES_NAMED - 1)
    return listed(names or ["nothing"])
