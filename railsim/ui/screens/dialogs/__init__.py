"""Small screens that lie over another and wait for an answer."""
