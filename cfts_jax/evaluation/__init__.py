"""Running a model over a data set: the paper's table, result zips, and where the errors come from."""
