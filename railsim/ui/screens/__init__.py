"""What the window can show, one screen to a module or package."""
