"""The command line. Each command has a module, which parses, calls the library and prints.

A command imports the library inside its function, so that `--help` does not wait for NumPy, numba
or pandas.
"""
