# The numbers come from `tournament tune`. The manual has the command, under "optimal-ish".
def should_roll(
    turn_total,
    score,
    opponent_score,
    goal,
    *,
    limit=21,
    behind=7,
    ahead=9,
    my_race=30,
    their_race=19,
    joint_race=77,
):
    """Six numbers that a person can learn, and close to perfect."""
    # These three cases come up only under house rules.
    if turn_total == 0:
        return True
    if opponent_score >= goal:
        return score + turn_total <= opponent_score
    if score + turn_total >= goal:
        return False

    i_need = goal - score
    they_need = goal - opponent_score
    if i_need <= my_race or they_need <= their_race or i_need + they_need <= joint_race:
        return True
    if score < opponent_score:
        return turn_total < limit + round((opponent_score - score) / behind)
    return turn_total < limit - round((score - opponent_score) / ahead)
