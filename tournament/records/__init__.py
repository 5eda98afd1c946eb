"""What is kept of a run: its results, the files that they are saved in, and its checkpoints."""
