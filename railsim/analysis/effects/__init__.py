"""What a brain measurably does, on the line and when one thing is changed."""
