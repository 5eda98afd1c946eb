package pigtournament;

/** A line of an entrant's code. The file is named with its package, as in "pig/Bot.java". */
record Frame(String file, int line) {}
