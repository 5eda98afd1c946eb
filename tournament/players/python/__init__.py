"""What runs inside a child process. It imports neither NumPy nor numba."""
