"""What visitors see at a stand before they drive."""
