"""Keys, mouse and gamepad, turned into what the person means by them."""
