"""The forms of the Add page. Each turns what was entered into a plan, by the command line's own recipes."""
