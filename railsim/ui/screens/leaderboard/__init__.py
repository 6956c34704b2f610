"""The challenge's leaderboard, and putting a name on it."""
