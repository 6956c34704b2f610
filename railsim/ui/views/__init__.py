"""Pictures of a moment in a run. They draw, and never take input or simulate."""
