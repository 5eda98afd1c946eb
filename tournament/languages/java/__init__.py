"""Java entrants: compiled and read here, and run by the program in host/."""
