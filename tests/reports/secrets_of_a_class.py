"""A class of students, and the words by which each of them could be known."""

import html
import json
import re
from pathlib import Path


def holding_at(limit, docstring=""):
    return f'def should_roll(turn_total):\n    """{docstring}"""\n    return turn_total < {limit}\n'


RANDOM = """
    import random
    def should_roll(turn_total):
        return turn_total < random.randint(5, 9)
"""
RETURNS_NONE = """
    def should_roll(turn_total):
        if turn_total < 16:
            return True
        if turn_total > 18:
            return False
"""
MISSPELT = """
    def should_roll(turn_total):
        return turn_total < bagpipe
"""
NOTEBOOK = {"cells": [{"cell_type": "code", "source": "x = 1\nx = zither + 1"}]}

# As Canvas names them. No word of one student's is in anything of another's, or in a page's own.
SUBMISSIONS = {
    "abernathyquill_70101_9001_kazoo.py": holding_at(10, "Marzipan method."),
    "abernathyquill_70101_9002_essay.pdf": "%PDF",
    "bletchleyoona_LATE_70102_9003_strategy.py": holding_at(10, "Gingham gambit."),
    "czernyfitz_70103_9004_strategy.py": RETURNS_NONE,
    "dunwoodyxiu_70104_9005_strategy.py": RANDOM,
    "eckhartyusuf_70105_9006_strategy.py": RANDOM,
    "fenwickzelda_70106_9007_strategy.py": MISSPELT,
    "gorskivesna_70107_9008_work.ipynb": json.dumps(NOTEBOOK),
    "hollowaywren_70108_9009_strategy.py": holding_at(6),
    "hollowaywren_70109_9010_strategy.py": holding_at(20),
    "hollowaywren_70109_9011_oboe.docx": "",
}
ROSTER = """
    name,id
    Quill Abernathy,70101
    Oona Bletchley,70102
    Fitz Czerny,70103
    Xiu Dunwoody,70104
    Yusuf Eckhart,70105
    Zelda Fenwick,70106
    Vesna Gorski,70107
    Wren Holloway,70108
    Wren Holloway,70109
    Ulric Ingleby,70110
"""
# All that is each student's own, by the name of their page.
SECRETS = {
    "Quill Abernathy": "quill abernathy 70101 kazoo marzipan essay",
    "Oona Bletchley": "oona bletchley 70102 gingham",
    "Fitz Czerny": "fitz czerny 70103 turn_total=16",
    "Xiu Dunwoody": "xiu dunwoody 70104",
    "Yusuf Eckhart": "yusuf eckhart 70105",
    "Zelda Fenwick": "zelda fenwick 70106 bagpipe",
    "Vesna Gorski": "vesna gorski 70107 zither",
    "Wren Holloway (70108)": "wren holloway 70108",
    "Wren Holloway (70109)": "wren holloway 70109 oboe",
    "Ulric Ingleby": "ulric ingleby 70110",
}
THE_TEACHERS = "kowalczyk week roster.csv autumn-term 86420975"

# Packed maps, the script's hash and long decimals may spell out a secret by chance.
_NOISE = re.compile(r'data-(map|optimal|figures)="[^"]*"|sha256-\S+|0\.\d{6,}')


def secrets_in(text):
    """The secrets in a page's source or a command's output, and any hash."""
    text = _NOISE.sub("", text).lower()
    secrets = " ".join([*SECRETS.values(), THE_TEACHERS]).split()
    return {word for word in secrets if word in text} | set(re.findall("[0-9a-f]{64}", text))


def source_of(path):
    return Path(path).read_text("utf-8")


def prose(path):
    """What a page says, without its markup."""
    body = re.search(r"<body.*</main>", source_of(path), re.DOTALL)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())
