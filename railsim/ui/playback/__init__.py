"""A run being shown: where it has got to, and what is said about it."""
