"""How somebody drives, and an evolved driver who drives like them."""
