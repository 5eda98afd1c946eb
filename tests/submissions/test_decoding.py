"""Source is read rightly, however little there is to go on."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import HOLD_AT_20, write

from tournament.support.decoding import decode

WORDS = [*"éñüßÅÉó£°½€🎲猪", "\u201chi\u201d", "it\u2019s", "掷骰子", "┌──┐", "═" * 40, "█▓▒░", ""]
FORMS = ["# {}\n", "x = '{}'\n", "# {}\n" + HOLD_AT_20, HOLD_AT_20 * 100 + "# {}\n"]
USUAL = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "latin-1"]


@pytest.mark.parametrize("encoding", [*USUAL, "utf-16-le", "utf-16-be"])
def test_short_files(encoding):
    for text in (form.format(word) for form in FORMS for word in WORDS):
        with contextlib.suppress(UnicodeEncodeError):
            assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", USUAL)
@pytest.mark.parametrize("name", ["ü.py", "ZoÅ", "José Núñez.py"])
def test_file_names(name, encoding):
    assert decode(name.encode(encoding)) == name


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("#!/bin/python\n# -*- coding: cp850 -*-\n# é\n", "cp850"),
        ("# coding=koi8-r\n# Привет\n", "koi8-r"),
        ("# coding: shift_jis\n# ぶた\n", "shift_jis"),
        ("# coding: utf-8\n# é\n", "cp1252"),
        ("# coding: nonsense\n# é\n", "utf-8"),
        ("# coding: hex\n# é\n", "cp1252"),
        ("open('a', encoding='cp1252')  # é\n", "utf-8"),
        ("# \x81\n", "latin-1"),
    ],
)
def test_a_declaration_counts_if_it_can_be_true(text, encoding):
    assert decode(text.encode(encoding)) == text


@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"# coding: utf-7\n"]), st.binary())
def test_any_bytes_give_text_with_plain_newlines(start, rest):
    assert "\r" not in decode(start + rest)


def test_decoding_a_helper_is_not_held_against_a_strategy(cli):
    write("ann/helper.py", "# é\nLIMIT = 20\n", "cp1252")
    write("ann/logging.py", "raise RuntimeError")
    write("ann/mine.py", "import helper\n" + HOLD_AT_20.replace("20", "helper.LIMIT"))
    assert "OK, solvable" in cli("check", "ann/mine.py", "--goal", 30).out
