"""Everything between the search and the outside: files, the store, jobs and the command line."""
