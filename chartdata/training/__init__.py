"""One training loop, and one task for each network."""
