"""How a run went, beside a rival's."""

from railsim.ui.screens.debrief.screen import DebriefScreen

__all__ = ["DebriefScreen"]
