"""Label and result files, in and out."""
