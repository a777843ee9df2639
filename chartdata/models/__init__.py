"""The networks. Each module owns its pre- and post-processing."""
