"""Whatever a process sends, its player gives a sound value or a Fault, and never another error."""

import io
import json
import struct
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tournament.engine.player import Positions
from tournament.languages.language import Setting
from tournament.languages.observations import Observations, Offer, Offers
from tournament.languages.python.launch import COMMAND, RUNTIME
from tournament.languages.python.player import PythonPlayer
from tournament.messages.faults import Fault, InCell, TimedOut
from tournament.messages.live import Luck, Use
from tournament.messages.message import to_json
from tournament.messages.places import Place
from tournament.options.options import Options
from tournament.pig.game import Position
from tournament.pig.rules import Rules
from tournament.processes.line import Line
from tournament.processes.runtime import Launch
from tournament.submissions.sources import FileSource
from tournament.submissions.submission import Submission

OWN = "/class/helper.py"
ROWS = np.array([[0, 2, 0, 0, 1, 0, 0], [1, 3, 0, 0, 1, 0, 0]], np.int32)
ROLL = {"points": {"2": 0.5}, "lose_turn": 0.5, "lose_all": 0}
REASON = InCell(Place(2, cell=1), TimedOut(Position(2, 0, 0), 5.0))
OFFER = Offer("", ("score",), {"n": 1}, bases=[OWN])
SEEN = Observations(uses=[Use(Luck.CLOCK, Place(3))], warnings=[REASON], helpers=[OWN])
SOUND_REPLIES = [
    {"done": Offers({"a": OFFER}, {"b": Fault(REASON, 1)}, [OWN])},
    {"done": SEEN},
    {"fault": Fault(REASON, 3, {"f": ("x",)})},
    {"solve": {"rules": {"variant": "pig", "goal": 5, "sides": None}, "roll": ROLL}},
    {"printed": "hello"},
    {"unheard-of": True},
]
SOUND = json.loads(json.dumps(SOUND_REPLIES, default=to_json))

texts = st.text(st.characters(), max_size=8) | st.sampled_from([OWN, "/class/rival.py", "\ud800", "\0"])  # fmt: skip
values = st.recursive(
    st.none() | st.booleans() | st.floats() | texts | st.sampled_from([-1, 0, 3, 2**70, 10**400]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)


def framed(body, kind=b"j"):
    return struct.pack("=cI", kind, len(body)) + body


@st.composite
def spoilt(draw, value):
    """A sound reply, with one part of it replaced."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 5)) == 0:
        return draw(values)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value = value.copy()
    value[key] = draw(spoilt(value[key]))
    return value


messages = (
    st.sampled_from(SOUND).flatmap(spoilt).map(lambda reply: framed(json.dumps(reply).encode()))
    | st.sampled_from(SOUND).map(lambda reply: framed(json.dumps(reply).encode()))
    | st.lists(st.floats(), max_size=3).map(lambda floats: framed(np.array(floats).tobytes(), b"a"))
    | st.builds(framed, st.binary(max_size=20), st.sampled_from([b"j", b"a", b"q", b"x"]))
    | st.binary(max_size=20)
)


def player_that_sends(sent):
    """A confined player, whose process opens properly and then sends these bytes."""
    process = SimpleNamespace(
        input=io.BytesIO(),
        output=io.BytesIO(framed(b'{"done": null}') + sent),
        activity=[0] * 10,
        is_confined=True,
        pid=1,
        status=1,
        adopt=lambda megabytes: None,
        end=lambda **_: None,
        cause_of_crash=lambda: None,
        stack=list,
    )
    options = Options(rules=Rules(), sandbox=True)
    submission = Submission(owner=None, file=OWN, root="/class")
    source = FileSource(
        name="a", file="a.py", sha256="", text="", root="/class", submission=submission
    )
    line = Line(process, Launch(RUNTIME, COMMAND, ""), options.limits, lambda: None)
    return PythonPlayer(line, Setting(source, options, "/copy", show=lambda text: None))


def test_a_sound_reply_arrives_whole():
    assert player_that_sends(framed(json.dumps(SOUND[1]).encode())).observe() == SEEN


@settings(max_examples=600)
@given(st.lists(messages, max_size=3), st.sampled_from(["offers", "observe", "ask"]))
@example([framed(b"[" * 100_000)], "offers")
@example([framed(b'{"fault": {"reason": "\\ud800", "line": 1e99}}')], "ask")
@example([framed(b"1" * 9_000)], "observe")
def test_any_reply_is_sound_or_a_fault(sent, request):
    player = player_that_sends(b"".join(sent))
    arguments = {"offers": [None], "observe": [], "ask": [Positions(ROWS)]}[request]
    try:
        reply = getattr(player, request)(*arguments)
    except Fault as fault:
        reply = fault
        assert fault.line is None or 0 < fault.line < 2**31
    if isinstance(reply, np.ndarray):
        assert len(reply) == len(ROWS) and all(0 <= chance <= 1 for chance in reply)
    else:
        json.dumps(reply, default=to_json, ensure_ascii=False, allow_nan=False).encode()
        assert set(getattr(reply, "helpers", ())) <= {OWN}


@pytest.mark.parametrize("message", [framed(b'{"printed": ""}'), struct.pack("=cI", b"j", 2**30)])
def test_an_endless_reply_is_cut_short(message):
    player = player_that_sends(message * 100_000)
    with pytest.raises(Fault, match="broke the line"):
        player.observe()
    assert player.line.process.output.tell() < len(message) * 30_000
