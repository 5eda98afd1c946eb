"""Finds what had to be assumed of a Python entrant, so that its author can be told.

None of this changes how it plays. Much goes by names alone, and so gives only warnings.
"""
