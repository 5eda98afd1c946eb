"""Numba kernels that solve and simulate strategies whose decisions are tabulated."""
