"""Turns the drives and answers in a trial's folder into rows of measures."""
