"""What lets Numba compile one step for a single run and for many at once.

This package and files/kernel_cache.py are the only users of Numba's internals and of llvmlite, so
check both before raising either library's bound in pyproject.toml.
"""
