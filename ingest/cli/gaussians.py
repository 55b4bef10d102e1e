"""`ingest msg` and `ingest study`."""
