"""Reading checked documents, and writing them so that nothing is lost."""
