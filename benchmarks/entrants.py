"""Folders of strategies to measure with. `python -m benchmarks.entrants DIR` writes the class."""

import sys
import zipfile
from itertools import product
from pathlib import Path

from tournament.pig.arguments import camel_case

HEAD = "def should_roll(turn_total, score, opponent_score):\n"

# In these templates, n is a limit and k varies the strategy in some other way.
SOUND = [
    "def should_roll(turn_total):\n    return turn_total < {n}\n",
    HEAD + "    return turn_total < ({n} + 6 if score < opponent_score else {n} - 2)\n",
    HEAD + "    return opponent_score > 60 + {k} or turn_total < {n}\n",
    HEAD
    + "    print('thinking')\n    return 'roll' if turn_total < {n} - score // 25 else 'hold'\n",
    "def should_roll(rolls, turn_total):\n"
    "    return rolls < {k} // 6 + 3 and turn_total < {n} + 4\n",
    "def should_roll(rolls, score, opponent_score):\n"
    "    return rolls < {n} // 5 + (opponent_score - score > {k})\n",
    "def should_roll(turn_total):\n    return max(0.0, 1 - (turn_total / ({n} + 9)) ** 4)\n",
    "class Player:\n    def should_roll(self, turn_total, score, goal):\n"
    "        return turn_total < min({n}, (goal - score) / 2 + {k} / 9)\n",
]
SOMETIMES_NONE = (
    HEAD + "    if turn_total < {n} or opponent_score > 70 + {k}:\n        return True\n"
    "    if score > opponent_score:\n        return False\n"
)
RAISES = [
    HEAD + "    return turn_total < limit\n",
    HEAD + "    return turn_total < '20'\n",
    HEAD + "    return turn_total.rolls < 4\n",
    HEAD + "    return turn_total < 20 + 40 / (opponent_score - 87)\n",
]
RETURNS_A_NUMBER = HEAD + "    return 20\n"
# These are live by chance, by `history` and by an instance's memory.
LIVE = [
    "import random\n" + HEAD + "    return turn_total < random.randint(15, 25)\n",
    "def should_roll(turn_total, history):\n"
    "    return turn_total < 18 + 2 * sum(not turn.points for turn in history[-4:])\n",
    "class Player:\n    last = 0\n\n    def should_roll(self, turn_total, score):\n"
    "        stuck, self.last = score == self.last, score\n"
    "        return turn_total < 22 - 2 * stuck\n",
]
REMEMBERS = (
    "last = 0\n\ndef should_roll(turn_total, score):\n    global last\n"
    "    stuck, last = score == last, score\n    return turn_total < 22 - 2 * stuck\n"
)


def write_live(folder, count):
    """Write live strategies of the three usual kinds, which all play differently."""
    folder.mkdir(parents=True)
    for number in range(count):
        shift, kind = divmod(number, len(LIVE))
        code = LIVE[kind].replace("turn_total <", f"turn_total + {shift - 5} <")
        (folder / f"live_{number}.py").write_text(code)
    return folder


def write_class(folder, live=LIVE, size=90):
    """Write a class with the faults of one real class of 86. At 90, their proportions match."""
    unusual = [*RAISES, RETURNS_A_NUMBER, *live]
    sound = size * 2 // 3
    careless = size - sound - len(unusual)
    codes = [*_varied(SOUND, sound), *_varied([SOMETIMES_NONE], careless), *unusual]
    folder.mkdir(parents=True)
    for number, code in enumerate(codes):
        (folder / _file_name(number)).write_text(code)
    return folder


def write_solvable_class(folder):
    """Write 90 files. A third know the ending: they bank a win, and chase in a last turn."""
    ending = (
        "    if turn_total == 0 or opponent_score >= 100:\n"
        "        return score + turn_total <= opponent_score or turn_total == 0\n"
        "    if score + turn_total >= 100:\n        return False\n"
    )
    aware = [code.replace(HEAD, HEAD + ending) for code in SOUND if code.startswith(HEAD)]
    folder.mkdir(parents=True)
    for number, code in enumerate([*_varied(SOUND, 60), *_varied(aware, 30)]):
        (folder / f"student_{number:02}.py").write_text(code)
    return folder


def _varied(templates, count):
    """Fill in the templates in turn, with other numbers each time."""
    return [
        templates[number % len(templates)].format(n=14 + number * 7 % 17, k=number % 23)
        for number in range(count)
    ]


def _file_name(number):
    """Name a student's file. Some keep the brackets of the handout's example, or lack `.py`."""
    name = f"student_{number:02}"
    if number in (10, 20):
        return name
    if number in range(3, 84, 6):
        return f"[{name}].py" if sys.platform == "win32" else f"<{name}>.py"
    return f"{name}.py"


def write_download(path, students):
    """Write a zip as Canvas does. Each student has a strategy, and a helper that it imports."""
    with zipfile.ZipFile(path, "w") as archive:
        for n in range(students):
            code = SOUND[n % len(SOUND)].format(n="helper.LIMIT", k=n % 23)
            archive.writestr(f"student{n}_{n}_{5000 + n}_strategy.py", f"import helper\n{code}")
            archive.writestr(f"student{n}_{n}_{7000 + n}_helper.py", f"LIMIT = {14 + n % 17}")
    return path


def write_crowd(folder, count):
    """Write up to 1,000 files that all play differently, and all look at both scores."""
    folder.mkdir(parents=True)
    settings = list(product(range(4, 14), range(66, 86, 2), range(16, 26)))
    evenly_spread = settings[:: len(settings) // count]
    for number, (pace, race, limit) in enumerate(evenly_spread):
        (folder / f"entrant_{number}.py").write_text(
            f"{HEAD}    if score >= {race} or opponent_score >= {race}:\n        return True\n"
            f"    return turn_total < {limit} + (opponent_score - score) // {pace}\n"
        )
    return folder


def write_twins(folder, count, language):
    """Write a class in "java" or "py". All call their file Bot, and look at both scores."""
    for n in range(count):
        answer = f"turn_total < {14 + n % 12} + (opponent_score - score) / {6.0 + n // 12}"
        if language == "java":
            code = (
                "public class Bot {\n"
                "    public boolean shouldRoll(int turnTotal, int score, int opponentScore) {\n"
                f"        return {camel_case(answer)};\n    }}\n}}\n"
            )
        else:
            code = f"{HEAD}    return {answer}\n"
        (folder / f"student{n}").mkdir(parents=True)
        (folder / f"student{n}/Bot.{language}").write_text(code)
    return folder


if __name__ == "__main__":
    write_class(Path(sys.argv[1]))
