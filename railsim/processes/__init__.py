"""Child processes and pools that never outlive their parent."""
