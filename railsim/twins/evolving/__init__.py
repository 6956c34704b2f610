"""The network that every twin has, and the search for the traits that match some drives."""
