"""Random views of samples: crops, mosaics, strips and degrading."""
