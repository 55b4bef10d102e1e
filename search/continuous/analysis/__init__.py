"""What a study's runs show.

Each function takes a table of runs, with their landscapes' `sweep`, `value` and `instance` beside them.
"""
