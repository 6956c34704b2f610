"""A module here is a command: its function of the same name. `trial` and `window` hold several."""
