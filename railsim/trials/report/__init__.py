"""The statistics, the report and its CSV files."""
