"""The statistics of a trial, on plain arrays. statsmodels and SciPy do the arithmetic."""
