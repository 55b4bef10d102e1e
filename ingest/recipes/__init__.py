"""Turns what a user asks for into a plan. The command line, the app and notebooks all start here."""
