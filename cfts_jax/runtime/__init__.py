"""Loading pictures and models, and running them."""
