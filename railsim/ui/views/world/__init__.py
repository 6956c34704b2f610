"""The railway and its countryside in perspective, for the cab and the outside cameras."""
