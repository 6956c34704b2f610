"""Trials in the window: the organiser's desk, and what a participant sees."""

from railsim.ui.screens.trial.flow import ParticipantFlow
from railsim.ui.screens.trial.organiser import TrialsScreen

__all__ = ["ParticipantFlow", "TrialsScreen"]
