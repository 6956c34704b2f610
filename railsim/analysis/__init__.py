"""Explains brains, probes them for behaviours, runs studies and writes reports."""
