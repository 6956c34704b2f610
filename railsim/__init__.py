"""railsim: a railway on which train drivers evolve."""

__version__ = "0.2.0"
