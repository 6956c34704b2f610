"""The driver's desk. Each instrument has a `face`, drawn once for a size, and a live `reading`."""
