"""Alphabets, lexicons, and the order in which words are read."""
