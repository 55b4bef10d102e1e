"""`ingest equation`, `formula`, `equations` and `data`."""
