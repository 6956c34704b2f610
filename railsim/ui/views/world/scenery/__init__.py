"""Decides what stands where. The same journey always has the same scenery."""
