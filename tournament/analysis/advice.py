"""A strategy's tips, and the words that go round them in a terminal, a notebook and a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tournament.analysis.showing import Passage
from tournament.engine.tip_search import Found
from tournament.runs.against import WinRate
from tournament.support.errors import unless_served
from tournament.support.text import listed, percent, percent_with_margin

MIN_GAIN = 0.0005  # In win rate. A line that gains less is not worth reading.
MOSTLY = 2 / 3

_OPENINGS = ("Try this first.", "Then try this.", "Then this.")


class Tip(NamedTuple):
    condition: str  # Python, over the game's names.
    limit: int | None  # None means rolling on.
    code: str  # In the strategy's own language and names, with no indent before its first line.
    win_rate: float  # With this tip and those before it.
    margin: float
    reason: str
    new_arguments: list[str]  # Those that the function must gain for it.
    heading: str  # The line that then declares its arguments, if that changes and is known.
    own_start: str  # If the code begins with lines for the house rules, the first line after those.

    def row(self) -> dict[str, object]:
        """Return it as the JSON has it. Only a win rate that was measured has a margin."""
        row: dict[str, object] = {
            "condition": self.condition,
            "limit": self.limit,
            "code": self.code,
            "win_rate": self.win_rate,
        }
        return row | {"margin": self.margin} if self.margin else row


@dataclass(frozen=True)
class Advice:
    """Up to three tips, where they go, and whatever stood in the way of more."""

    before: WinRate
    function: str  # These four are as an Editor has them.
    spot: str
    indent: str
    is_called: bool
    is_built_in: bool
    is_object: bool  # Whether it was given from Python, and so has no file.
    tips: Sequence[Tip] = ()
    lacking: Sequence[str] = ()  # Values that any tip would need, and that it cannot have.
    gaps_because: str = ""  # Why it cannot be asked about scores that it never comes to.
    failure: str = ""  # What went wrong once a further tip had been pasted.

    @property
    def after(self) -> WinRate:
        if not self.tips:
            return self.before
        return WinRate(win_rate=self.tips[-1].win_rate, margin=self.tips[-1].margin)

    def passages(self, against: str, *, with_errors: bool = True) -> list[Passage]:
        """Say all that there is to say. `against` names the rivals.

        A strategy's errors may name any file or folder, so a page goes without them.
        """
        passages = []
        last = percent_with_margin(self.before["win_rate"], self.before["margin"])
        for number, tip in enumerate(self.tips):
            rate = percent_with_margin(tip.win_rate, tip.margin)
            passages += self._how_to_add(tip, number)
            outcome = f"That takes it from {last} to {rate} against {against}."
            passages.append(Passage(f"{self._why(tip)} {outcome}"))
            last = rate
        return passages + [Passage(words) for words in self._limits(against, with_errors)]

    def _how_to_add(self, tip: Tip, number: int) -> list[Passage]:
        code = [(self.indent or "    ") + line for line in tip.code.splitlines()]
        passages = [Passage(f"{_OPENINGS[number]} {self._where(number)}:", code)]
        if tip.new_arguments:
            them = "those" if len(tip.new_arguments) > 1 else "that"
            needs = f"It needs {listed(tip.new_arguments)}, so add {them} to the arguments too"
            if self.is_called:
                needs += f", and wherever your own code calls {self.function}"
            heading = [tip.heading] if tip.heading else []
            passages.append(Passage(f"{needs}:" if heading else f"{needs}.", heading))
        return passages

    def _where(self, number: int) -> str:
        if number and self.tips[0].own_start:
            return "Add it just above the last tip, and below the lines for the house rules"
        if number:
            return "Add it just above the last tip"
        if self.spot:
            return f"Add it at the top of {self.function}, {self.spot}"
        if not self.function:
            return "Make it the first thing that your strategy does"
        if self.is_built_in:
            return (
                f"In a strategy of your own that plays like this one, start {self.function} with it"
            )
        if self.is_object:
            return "Add it at the top of your function"
        return f"Write a new {self.function} that starts with it, and then answers as before"

    def _why(self, tip: Tip) -> str:
        sentences = []
        if tip.own_start:
            sentences.append(
                f"The tip starts at `{tip.own_start}`, and the lines above it are for the house "
                "rules."
            )
        sentences.append(tip.reason)
        if tip.condition == "True":
            sentences.append("The code below it will no longer run.")
        return " ".join(sentences)

    def _limits(self, against: str, with_errors: bool) -> list[str]:
        def ending(error: str) -> str:
            if with_errors:
                return f": {error}"
            return unless_served(". `tournament explain` says why.", instead=".")

        limits = []
        if self.lacking:
            needed = listed(list(self.lacking))
            limits.append(f"Under these rules a tip needs {needed}, which it is not given.")
        elif self.failure:
            which = "A further tip" if self.tips else "A tip"
            limits.append(
                f"{which} was found, but did not work once it was pasted{ending(self.failure)}"
            )
        elif not self.tips and self.before["margin"]:
            advice = " `tournament explain` with a smaller --margin may find one."
            limits.append(
                f"No simple line was seen to raise its win rate against {against} by more than "
                f"the margin of error.{unless_served(advice, instead='')}"
            )
        elif not self.tips:
            gain = percent(MIN_GAIN)
            limits.append(f"No simple line adds even {gain} to its win rate against {against}.")
        if self.gaps_because:
            limits.append(
                "Tips that would lead it to scores that it never has now are left out, since it "
                f"could not be asked about all of those{ending(self.gaps_because)}"
            )
        return limits


def reason_for(found: Found) -> str:
    """Say in a sentence why a line helps, going by the turns that it changes."""
    change = found.change
    if change.bolder >= MOSTLY:
        if found.limit is None and change.late >= MOSTLY:
            return "This late in a game there may be no next turn, so it pays to go for the goal."
        if change.behind >= MOSTLY:
            return "Small safe turns seldom catch up from behind, so a bigger risk pays."
        return "Bigger turns get to the goal sooner, and that is worth the extra risk."
    if change.safer >= MOSTLY:
        if change.ahead >= MOSTLY:
            return "With a lead, banking sooner is the surest way to keep it."
        return "Past that turn total, one more roll is not worth what it could lose."
    return "It is too bold in some of those turns and too timid in others, and this evens them out."
