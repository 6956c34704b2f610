"""Driving by hand."""

from railsim.ui.screens.drive.cab_screen import DriveOptions, DriveScreen

__all__ = ["DriveOptions", "DriveScreen"]
