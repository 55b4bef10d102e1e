"""`ingest gp`."""
