"""Makes the running text, fonts and printed pictures that `fast` is trained on. See docs/data.md."""
