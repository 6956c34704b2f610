"""Evolving drivers in the window."""

from railsim.ui.screens.evolution.screen import EvolutionScreen

__all__ = ["EvolutionScreen"]
