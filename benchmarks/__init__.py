"""Speed, memory and accuracy beside other engines. `python -m benchmarks --help` says how to run them."""
