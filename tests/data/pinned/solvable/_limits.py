def at(score):
    return 14 - score // 5
