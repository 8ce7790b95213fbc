"""Pictures, pages and frames, from wherever users have them."""
