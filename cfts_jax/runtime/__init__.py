"""Model folders, and the back ends that run their networks."""
