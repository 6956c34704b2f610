"""Drivers, runs and how they are scored."""
