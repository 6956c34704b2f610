"""Python interface."""
