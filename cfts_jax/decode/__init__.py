"""From network outputs to words, in NumPy and OpenCV."""
