"""How a line of champions learned: what each could do, and the moments that show it."""
