"""Evolution: the only user of neat-python and of process pools."""
