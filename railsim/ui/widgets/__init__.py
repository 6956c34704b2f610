"""Buttons, fields, lists and the panels that they sit on."""
