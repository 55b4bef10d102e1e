"""The eight optimisers, one to a file. Each has `Parameters` and `optimise(trial, state, parameters)`."""
