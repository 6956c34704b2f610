"""The compiled railway. Everything here is SI, and runs under Numba."""

PHYSICS_VERSION = 3
