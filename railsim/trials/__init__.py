"""Trials that put people and evolved drivers through the same drives."""
