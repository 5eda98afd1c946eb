"""The classroom experiments, and games that people play or follow a step at a time."""
