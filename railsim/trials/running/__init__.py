"""Running a participant, and the folder that keeps what they did."""
