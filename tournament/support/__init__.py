"""Errors, text, files, seeds and progress. It knows nothing of Pig."""
