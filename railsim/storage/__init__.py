"""What railsim saves: champions and recorded drives."""
