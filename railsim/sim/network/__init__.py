"""Networks as flat arrays, and their evaluator."""
