# It waits while the file "stall" exists, which holds a run still after some progress is kept.
import os
import random
import time

import _limit

calls = 0


def should_roll(turn_total, opponent_score):
    global calls
    calls += 1
    if calls == 4000:
        blocks, stall = (os.path.join(os.environ["GATE"], name) for name in ("blocks", "stall"))
        open(blocks, "a").write(".")
        while os.path.exists(stall) and os.path.getsize(blocks) > 25:
            open(stall + "ed", "w")
            time.sleep(0.05)
        time.sleep(0.08 * os.path.exists(stall))
    return turn_total < _limit.LIMIT + random.random()
