"""The game itself: its rules, what a strategy is told, and decisions. Standard library only."""
