"""A folder for each model, and what they have in common."""
