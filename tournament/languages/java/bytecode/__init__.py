"""Reads an entrant's compiled classes, to learn what its code can do without running any of it.

classfile.py parses one class, and classes.py puts an entrant's classes together. reach.py finds the
code that a strategy can run, and library.py says what each call into Java's own library may do.
"""
