"""Trials in the window: the organiser's desk, and what a participant sees."""

from railsim.ui.screens.trial.organiser import TrialsScreen
from railsim.ui.screens.trial.session import Session

__all__ = ["Session", "TrialsScreen"]
