"""Whatever a process sends, its player gives a sound value or a Fault, and never another error."""

import io
import json
import struct
from pathlib import Path
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tournament.engine.player import Positions
from tournament.languages.player import RemotePlayer
from tournament.processes.protocol import Fault

OWN = "/class/helper.py"
ROWS = np.array([[0, 2, 0, 0, 1, 0, 0], [1, 3, 0, 0, 1, 0, 0]], np.int32)
ROLL = {"points": {"2": 0.5}, "lose_turn": 0.5, "lose_all": 0}
SOUND = [
    {"done": {"sound": {"a": {"description": "", "arguments": ["score"], "parameters": {"n": 1}, "bases": [OWN]}}, "broken": {"b": {"reason": "", "line": 1}}, "helpers": [OWN]}},
    {"done": {"doubt": "", "outlives_a_game": False, "filled": 0, "luck_lasts": False, "clock_in_loading": False, "only_none": None, "warnings": {"a": "b"}, "helpers": [OWN], "has_written": False, "discarded": ["log"]}},
    {"fault": {"reason": "no", "line": 3, "functions": {"f": ["x"]}}},
    {"solve": {"rules": {"variant": "pig", "goal": 5, "sides": None}, "roll": ROLL}},
    {"printed": "hello"},
    {"wrote": True},
]  # fmt: skip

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


def player_that_sends(output):
    process = SimpleNamespace(
        input=io.BytesIO(),
        output=output,
        pulse=[0] * 10,
        is_confined=True,
        entrant=1,
        status=1,
        end=lambda **_: None,
        crash=lambda: None,
        stack=list,
    )
    player = RemotePlayer(process, None, lambda: None, {Path(OWN)})
    player._show = lambda text: None
    return player


@settings(max_examples=600)
@given(st.lists(messages, max_size=3), st.sampled_from(["offers", "report", "ask"]))
@example([framed(b"[" * 100_000)], "offers")
@example([framed(b'{"fault": {"reason": "\\ud800", "line": 1e99}}')], "ask")
@example([framed(b"1" * 9_000)], "report")
def test_any_reply_is_sound_or_a_fault(sent, request):
    player = player_that_sends(io.BytesIO(b"".join(sent)))
    arguments = {"offers": [None], "report": [], "ask": [Positions(ROWS)]}[request]
    try:
        reply = getattr(player, request)(*arguments)
    except Fault as fault:
        reply = fault
        assert fault.line is None or 0 < fault.line < 2**31
    if isinstance(reply, np.ndarray):
        assert len(reply) == len(ROWS) and all(0 <= chance <= 1 for chance in reply)
    else:
        json.dumps(msgspec.to_builtins(reply), ensure_ascii=False, allow_nan=False).encode()
        assert set(getattr(reply, "helpers", ())) <= {OWN}


@pytest.mark.parametrize("message", [framed(b'{"printed": ""}'), struct.pack("=cI", b"j", 2**30)])
def test_an_endless_reply_is_cut_short(message):
    output = io.BytesIO(message * 100_000)
    with pytest.raises(Fault, match="broke the line"):
        player_that_sends(output).report()
    assert output.tell() < len(message) * 30_000
