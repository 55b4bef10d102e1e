"""What every page stands on: the store, the address bar, background work, charts and plain text."""
