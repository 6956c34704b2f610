"""An evolution's folder, and the plan that it starts from."""
