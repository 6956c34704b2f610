"""Fits a train, signals and a timetable to a route."""
