"""Evolution: the only user of neat-python."""
