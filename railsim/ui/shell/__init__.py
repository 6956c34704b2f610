"""The window itself: its loop, its tabs and its stack of screens."""
