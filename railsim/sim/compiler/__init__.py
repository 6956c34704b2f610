"""What lets Numba compile one step for a single run and for many at once."""
