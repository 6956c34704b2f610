"""The train, the line, its signals and its stations."""
