"""Warnings from the commands that look at a few entrants: `check`, `explain`, `watch`, `play`."""

from tournament.messages.message import Message


class OptimalIsForTwo(Message):
    """The built-in `optimal` has a seat at a table of three or more."""

    def text(self) -> str:
        return (
            "Optimal play is perfect for two players only. With more, it plays against the leader."
        )


class NotTheOneThatRan(Message):
    """A name now leads to another file than it did in the latest run."""

    name: str
    file_that_ran: str

    def text(self) -> str:
        return f"this is not the {self.name} of the latest run, which is {self.file_that_ran}."


class ChangedSinceTheRun(Message):
    """An entrant's file is no longer as it was in the latest run."""

    file: str

    def text(self) -> str:
        return f"{self.file} has changed since the latest run."


class HelpersNotChecked(Message):
    """A live entrant uses other files, of which an older run kept no hashes."""

    def text(self) -> str:
        return "the run is too old to tell whether the other files that it uses have changed."


class AppearedSinceTheRun(Message):
    """An entrant's code names a file that was not there in the run."""

    file: str

    def text(self) -> str:
        return f"{self.file} has appeared since the run, so it may play otherwise than it did."
