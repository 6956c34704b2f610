"""Experiments over many seeds: evolving them, measuring the champions, and the report."""
