"""The shape of a line: generated, read from a file, or written to one."""
