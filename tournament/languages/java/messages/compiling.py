"""Why a Java file cannot be compiled."""

from tournament.messages.message import Message
from tournament.messages.places import Place
from tournament.support.errors import flag, unless_served


class NoJdk(Message):
    oldest_version: int

    def text(self) -> str:
        advice = unless_served(
            "Install one, such as Temurin or the package default-jdk, and put it on PATH or in "
            "JAVA_HOME.",
            instead="Ask whoever runs the server to install one.",
        )
        return f"Java needs a JDK, version {self.oldest_version} or later. {advice}"

    def is_a_lack(self) -> bool:
        return True


class FileTooLarge(Message):
    megabytes: int

    def text(self) -> str:
        return f"it is larger than {self.megabytes} MB, the limit for Java."


class TooManyFiles(Message):
    limit: int

    def text(self) -> str:
        return f"it needs more than {self.limit} Java files."


class CannotRunJavac(Message):
    cause: str

    def text(self) -> str:
        return f"it cannot be compiled: {self.cause}."

    def is_a_lack(self) -> bool:
        return True


class CompilingTimedOut(Message):
    seconds: int

    def text(self) -> str:
        return f"it took more than {self.seconds} s to compile."


class JavacFailed(Message):
    """javac refused it without pointing to any line."""

    output: str

    def text(self) -> str:
        return f"it does not compile: {self.output}"


class DoesNotCompile(Message):
    error: str
    symbol: str  # What javac could not find, if that is the error.
    in_helper: Place | None
    is_missing_class: bool
    left_out: str | None = None  # A class of Java's own, which it has to import.

    def text(self) -> str:
        text = f"it does not compile: {self.error}"
        if self.symbol:
            text += f": {self.symbol}"
        if self.in_helper:
            text += f" (in {self.in_helper})"
        if self.left_out:
            text += f". Add `import {self.left_out};` at the top of the file"
        elif self.is_missing_class:
            text += unless_served(
                f". If that is the course's own, add {flag('classpath')}",
                instead=". If that is in another file of yours, send both in a zip. If it is the "
                "course's own, tell whoever runs the server",
            )
        return f"{text}."

    def is_a_lack(self) -> bool:
        return self.is_missing_class


class NoClass(Message):
    def text(self) -> str:
        return "it has no class. Put the method inside one."
