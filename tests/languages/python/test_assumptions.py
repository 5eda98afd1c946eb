"""What a Python entrant is told was assumed of its code. Sound code is told nothing."""

import pytest
from in_process import SOURCE, module_of, modules, text_of
from support import ROOT

from benchmarks import entrants
from tournament.languages.python.assumptions.outline import Outline
from tournament.languages.python.assumptions.played import Played
from tournament.languages.python.assumptions.telling import about_its_code
from tournament.languages.python.contract import Contract
from tournament.languages.python.discovery import strategies_in
from tournament.languages.python.starter import starter_text
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules


def warnings_about(code, entry=None, goal=100, parameters=()):
    entry = Entry.parse(entry) if entry else None
    module = module_of(code)
    outline = Outline({SOURCE.path: text_of(code)})
    return [
        str(warning)
        for strategy in strategies_in(module, "mine", entry)
        for warning in about_its_code(
            Played(Contract(strategy.should_roll, entry), outline, modules()),
            module,
            SOURCE.path,
            goal,
            parameters,
        )
    ]


PASSED_OVER = {
    "should_roll (line 3) plays, and not should_roll (line 1)": """
        def should_roll(turn_total, score):
            return turn_total < 25 - score // 20
        def should_roll(turn_total):
            return turn_total < 20
    """,
    "should_roll (line 1) plays, and not shouldRoll (line 3) or should_roll_v2 (line 5)": """
        def should_roll(turn_total):
            return turn_total < 20
        def shouldRoll(t):
            return t < 22
        def should_roll_v2(t):
            return t < 25
        print(should_roll_v2(3))
    """,
    "should_roll (line 1) plays, and not my_strategy (line 3)": """
        def should_roll(turn_total, score, opponent_score):
            return turn_total < 20
        def my_strategy(t):
            return t < 25
        print(my_strategy(3))
    """,
    "should_roll (line 1) plays, and not keep_going (line 3)": """
        def should_roll(turn_total):
            return turn_total < 20
        def keep_going(turn_total, my_score):
            return turn_total < 25 or my_score > 70
    """,
    "should_roll (line 4) plays, and not Mine.should_roll (line 2)": """
        class Mine:
            def should_roll(self, turn_total):
                return turn_total < 25
        def should_roll(turn_total):
            return turn_total < 20
        assert Mine().should_roll(3) and should_roll(3)
    """,
    "Mine.should_roll (line 4) plays, and not Mine.should_roll (line 2)": """
        class Mine:
            def should_roll(self, turn_total):
                return turn_total < 25
            def should_roll(self, turn_total):
                return turn_total < 20
    """,
    "BaseBot.should_roll (line 2) plays, and not Mine.should_rol (line 5)": """
        class BaseBot:
            def should_roll(self, turn_total):
                return turn_total < 20
        class Mine(BaseBot):
            def should_rol(self, turn_total):
                return turn_total < 25
    """,
    "should_roll (line 1) plays, and not should_roll (line 3)": """
        def should_roll(turn_total):
            return turn_total < 20
            def should_roll(turn_total):
                return turn_total < 25
    """,
    "should_roll (line 1) plays, and not should_roll (line 4)": """
        def should_roll(turn_total):
            return turn_total < 20
        if __name__ == "__main__":
            def should_roll(turn_total):
                return turn_total < 25
    """,
    "should_roll (line 1) plays, and not Better.should_roll (line 5)": """
        def should_roll(turn_total):
            return turn_total < 20
        if __name__ == "__main__":
            class Better:
                def should_roll(self, turn_total):
                    return turn_total < 25
    """,
    "should_roll (line 1) plays, and not Smart.should_roll (line 6)": """
        def should_roll(turn_total):
            return turn_total < 20
        try:
            import math
            class Smart:
                def should_roll(self, turn_total):
                    return turn_total < math.sqrt(625)
        except ImportError:
            pass
    """,
    "should_roll (line 1) plays, and not Inner.should_roll (line 5)": """
        def should_roll(turn_total):
            return turn_total < 20
        def main():
            class Inner:
                def should_roll(self, turn_total):
                    return turn_total < 25
    """,
}

NEVER_SET = {
    "reads points (line 7), which nothing sets during a game, since this game never calls bank.": """
        class Mine:
            def __init__(self):
                self.points = 0
            def bank(self, more):
                self.points += more
            def should_roll(self, turn_total):
                return turn_total < 25 - self.points // 10
        tried = Mine()
        tried.bank(30)
    """,
    'entry "self.my_score = score; should_roll(turn_total)".': """
        class Mine:
            def __init__(self, my_score=0):
                self.my_score = my_score
            def should_roll(self, turn_total):
                return turn_total < 25 - self.my_score // 10
    """,
    "never calls start_turn": """
        class Mine:
            aim = 20
            def start_turn(self, mine, theirs):
                self.aim = 26 if mine < theirs else 20
            def should_roll(self, turn_total):
                return turn_total < self.aim
    """,
    "never calls the setter of points": """
        class Mine:
            _points = 0
            @property
            def points(self):
                return self._points
            @points.setter
            def points(self, points):
                self._points = points
            def should_roll(self, turn_total):
                return turn_total < 25 - self.points // 10
    """,
    "self._Mine__score = ?;": """
        class Mine:
            __score = 0
            def should_roll(self, turn_total):
                return turn_total < 25 - self.__score // 10
    """,
    "never calls its main program": """
        LIMIT = None
        def should_roll(turn_total):
            return turn_total < (LIMIT or 10)
        if __name__ == "__main__":
            LIMIT = 25
    """,
    "never calls observe": """
        class Mine:
            def __init__(self):
                self.seen = []
            def observe(self, roll):
                self.seen.append(roll)
            def should_roll(self, turn_total):
                return turn_total < 20 + self.seen.count(1)
    """,
    "reads opponent_score (line 3), which nothing sets during a game. It plays with the starting "
    "value. Take what the game knows as an argument instead.": """
        opponent_score = 0
        def should_roll(turn_total):
            return turn_total < 20 or opponent_score > 70
    """,
    "reads Q (line 5), which nothing sets during a game, since this game never calls train": """
        Q = {}
        def train():
            Q[20] = True
        def should_roll(turn_total):
            return Q.get(turn_total, turn_total < 10)
        if __name__ == "__main__":
            train()
    """,
}

ARGUMENTS = {
    "'rolls' (line 1) is given the game's own value, and not its default of 4.": """
        def should_roll(turn_total, rolls=4):
            return turn_total < 5 * rolls
    """,
    "'goal' (line 2) is given 100, the score that wins, and not its default of 25.": """
        class Mine:
            def should_roll(self, turn_total, goal=25):
                return turn_total < goal
    """,
    "'target' (line 1) keeps its default of 50, but the goal of this game is 100.": """
        def should_roll(turn_total, score, target=50):
            return turn_total < min(20, target - score)
    """,
    "a decorator looks for 'opponent_score' (line 3) by name": """
        from functools import wraps
        def racing(f):
            @wraps(f)
            def wrapper(turn_total, opponent_score=0):
                return opponent_score > 70 or f(turn_total)
            return wrapper
        @racing
        def should_roll(turn_total):
            return turn_total < 20
    """,
    "a decorator looks for name (line 6) by name": """
        from functools import wraps
        def roll_if_over(name, limit):
            def decorate(f):
                @wraps(f)
                def wrapper(*args, **kw):
                    return kw.get(name, 0) > limit or f(*args, **kw)
                return wrapper
            return decorate
        @roll_if_over("score", 70)
        def should_roll(turn_total, score):
            return turn_total < 20
    """,
}

SLIPS = {
    "the code (line 3) never runs": """
        def should_roll(turn_total, score):
            return turn_total < 20
            return turn_total < 25
            if score >= 70:
                return True
    """,
    "the code (line 6) never runs": """
        def should_roll(turn_total, score):
            if turn_total < 20:
                return True
            else:
                return False
            return score >= 70
    """,
    "`score` (line 2) is not compared": """
        def should_roll(turn_total, score, opponent_score):
            if score or opponent_score >= 70:
                return True
            return turn_total < 20
    """,
    "`my_score` (line 4) is not compared": """
        def should_roll(turn_total, score, opponent_score):
            return turn_total < (25 if is_early(score, opponent_score) else 20)
        def is_early(my_score, their_score):
            return my_score and their_score < 30
    """,
    "`3` (line 2) is not compared": """
        def should_roll(rolls):
            return rolls == 1 or 3
    """,
}

SOUND = {
    "numbers that guard a division, or are chosen by `and` and `or`": """
        def should_roll(turn_total, score, opponent_score):
            is_late = score > 70
            if score and opponent_score / score > 2 or is_late or turn_total < 5:
                return True
            return turn_total / (score or 1) < (score > 50 and 2 or 3)
    """,
    "only a string and `pass` below a return, and a slip in code that does not play": """
        def should_roll(turn_total):
            if turn_total < 10:
                return True
            elif turn_total > 30:
                return False
            return turn_total < 20
            "return turn_total < 25"
            pass
        def show(score):
            return
            print(score)
    """,
    "a function that hands over to a class": """
        class Bot:
            def should_roll(self, turn_total):
                return turn_total < 20
        bot = Bot()
        def should_roll(turn_total):
            return bot.should_roll(turn_total)
    """,
    "a bound method": """
        class Bot:
            def should_roll(self, turn_total):
                return turn_total < 20
        should_roll = Bot().should_roll
    """,
    "a decorated static method": """
        from functools import wraps
        def careful(f):
            return wraps(f)(lambda turn_total: turn_total < 30 and f(turn_total))
        class Bot:
            @staticmethod
            @careful
            def should_roll(turn_total):
                return turn_total < 20
    """,
    "a choice between two": """
        def bold(turn_total):
            return turn_total < 30
        def timid(turn_total):
            return turn_total < 10
        should_roll = bold
    """,
    "a factory": """
        def hold_at(limit):
            def should_roll(turn_total):
                return turn_total < limit
            return should_roll
        should_roll = hold_at(20)
    """,
    "a factory of classes, and a choice of definitions": """
        def holder(limit):
            class Holder:
                def should_roll(self, turn_total):
                    return turn_total < limit
            return Holder()
        if holder:
            def should_roll(turn_total):
                return holder(20).should_roll(turn_total)
        else:
            def should_roll(turn_total):
                return False
    """,
    "a first version that the second builds on": """
        def should_roll(turn_total):
            return turn_total < 20
        basic = should_roll
        def should_roll(turn_total, score):
            return score > 70 or basic(turn_total)
    """,
    "a cache around it": """
        from functools import cache, partial
        def should_roll(turn_total, limit=20):
            return turn_total < limit
        should_roll = partial(should_roll, limit=25)
    """,
    "helpers, tests and an opponent to try it on": """
        def should_hold(turn_total):
            return turn_total >= 20
        def should_roll_late(turn_total):
            return turn_total < 30
        def is_behind(score, opponent_score):
            return score < opponent_score
        def should_roll(turn_total, score):
            return should_roll_late(turn_total) if score > 70 else not should_hold(turn_total)
        def check_strategy(expected):
            return should_roll(2, 0) == expected
        def test_should_roll():
            return should_roll(2, 0)
        def hold_at_20(turn_total, score):
            return turn_total < 20
        if __name__ == "__main__":
            print(hold_at_20(2, 0))
    """,
    "several classes, which all enter": """
        class Player:
            def should_roll(self, turn_total):
                raise NotImplementedError
        class Bold(Player):
            def should_roll(self, turn_total):
                return turn_total < 30
        class Timid(Player):
            def should_roll(self, turn_total):
                return turn_total < 10
    """,
    "settings": """
        DEBUG = False
        BONUS = 0
        LIMIT = 20
        def try_limit(limit):
            global LIMIT, DEBUG
            LIMIT, DEBUG = limit, True
        class Mine:
            def __init__(self, extra=0):
                self.extra = extra
                self.rolls = 4
            def set_rolls(self, rolls):
                self.rolls = rolls
            def should_roll(self, turn_total, rolls):
                return DEBUG or rolls < self.rolls and turn_total < LIMIT + BONUS + self.extra
        if __name__ == "__main__":
            try_limit(25)
    """,
    "a table that loading fills, and a memory that decisions keep": """
        TABLE = {}
        def fill():
            TABLE[0] = 20
        fill()
        class Mine:
            def __init__(self):
                self.score = 0
            def reset(self):
                self.score = 0
            def should_roll(self, turn_total, score):
                stuck, self.score = self.score == score, score
                return turn_total < TABLE[0] - stuck
    """,
    "defaults that stand in for the game's values": """
        def should_roll(turn_total=0, score=0, rolls=1, goal=100, history=(), *, target=20):
            return turn_total < target
    """,
    "a decorator that only hands its arguments on": """
        from functools import cache, wraps
        def logged(f):
            @wraps(f)
            def wrapper(*args, **kwargs):
                print(args, kwargs, kwargs.get("verbose"))
                return f(*args, **kwargs)
            return wrapper
        def racing(f):
            @wraps(f)
            def wrapper(turn_total, score):
                return score > 70 or f(turn_total, score)
            return wrapper
        @logged
        @racing
        @cache
        def should_roll(turn_total, score):
            return turn_total < 20
    """,
}


@pytest.mark.parametrize(("said", "code"), (PASSED_OVER | NEVER_SET | ARGUMENTS | SLIPS).items())
def test_what_was_assumed_is_said_once(said, code):
    [warning] = warnings_about(code)
    assert said in warning


@pytest.mark.parametrize("name", SOUND)
def test_sound_code_is_told_nothing(name):
    assert warnings_about(SOUND[name]) == []


def test_nothing_is_assumed_of_the_benchmarks_class_the_built_ins_or_the_starter(tmp_path):
    files = [*entrants.write_class(tmp_path / "class").iterdir(), *ROOT.glob("strategies/*.py")]
    codes = [starter_text(None, Rules()), *(file.read_text(encoding="utf-8") for file in files)]
    assert len(codes) > 90
    assert [warning for code in codes for warning in warnings_about(code)] == []


def test_the_advice_silences_the_warning():
    racer = """
        class Racer:
            def __init__(self, goal=100):
                self.goal = goal
                self.score = 0
            def again(self, pot):
                return pot < min(20, self.goal - self.score)
    """
    assert len(warnings_about(racer, "again(turn_total)", goal=40)) == 2
    entry = "self.score = score; again(turn_total)"
    assert warnings_about(racer, entry, goal=40, parameters=["goal"]) == []
