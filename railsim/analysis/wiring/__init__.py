"""What a brain's links and nodes tell, without driving it."""
