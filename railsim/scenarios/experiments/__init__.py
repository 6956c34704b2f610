"""Experiment files and their settings."""
