"""The game: rules, the strategy contract and the referee. Standard library only."""
