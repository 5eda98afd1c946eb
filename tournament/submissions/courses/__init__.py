"""What a course system is, and the code for those whose paths do not tell the whole story."""
