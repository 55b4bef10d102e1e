"""`ingest table` and `ingest nk`."""
