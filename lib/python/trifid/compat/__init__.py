"""Stand-ins for other packages' functions."""
