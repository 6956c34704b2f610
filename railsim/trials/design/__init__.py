"""What a trial is: its protocol, its conditions and who meets them in which order."""
