"""A small compiled software renderer, with smooth edges, light and fog."""
