"""Driving by hand."""

from railsim.ui.screens.drive.screen import DriveOptions, DriveScreen

__all__ = ["DriveOptions", "DriveScreen"]
