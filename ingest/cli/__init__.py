"""The command line. Its modules import NumPy, Numba and pandas only inside the commands that need them."""
