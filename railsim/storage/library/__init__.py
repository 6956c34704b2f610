"""The champions and recorded drives that the user has."""
