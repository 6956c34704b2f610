"""Drives genomes over scenarios, in one process or several, to give them a fitness."""
