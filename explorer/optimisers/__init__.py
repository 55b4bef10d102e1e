"""The views of the Optimisers page, and the words that it shares with the report."""
