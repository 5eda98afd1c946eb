"""The languages that strategies are written in. Each has a folder of its own."""
