"""Text that has been read, as language: broken words, and searching."""
