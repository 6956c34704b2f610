"""Everything that stands beside the line, modelled in code from flat faces."""
