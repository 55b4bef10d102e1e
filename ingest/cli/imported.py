"""`ingest network` and `ingest function`."""
