"""Gathers the warnings of what was assumed."""

import os
from collections.abc import Iterable

from tournament.languages.guesswork import never_set
from tournament.languages.java.assumptions.candidates import passed_over
from tournament.languages.java.assumptions.fields import hidden_fields, unchanged_fields
from tournament.languages.java.assumptions.lookups import missing_files
from tournament.languages.java.bytecode.reach import Reach
from tournament.languages.java.contract import Contract
from tournament.languages.java.messages.warnings import WillNotFind
from tournament.languages.java.strategies import strategy_classes
from tournament.languages.language import Setting
from tournament.messages.message import Message
from tournament.pig.entry import Entry


def about_its_code(contract: Contract, reach: Reach, entry: Entry | None) -> list[Message]:
    """`entry` is the run's, which may not be the way that this strategy is called."""
    arguments = ", ".join(slot.argument or "" for slot in contract.slots)
    call = contract.entry or f"{contract.method.name}({arguments})"
    warnings = [
        *contract.guesses,
        *hidden_fields(contract, reach),
        passed_over(contract, reach, strategy_classes(contract.classes, entry)),
        never_set(unchanged_fields(contract, reach), str(call)),
    ]
    return [warning for warning in warnings if warning]


def about_its_files(reach: Reach, present: Iterable[str], setting: Setting) -> list[Message]:
    """`present` are the paths of the files that it has been given, or has written."""
    missing = missing_files(reach, present)
    if not (setting.private or setting.is_confined):  # It sees the disk just as we do.
        folder = os.path.dirname(setting.source.path)
        missing = [file for file in missing if not os.path.exists(os.path.join(folder, file.name))]
    return [WillNotFind(tuple(missing), setting.source.file or "")] if missing else []
