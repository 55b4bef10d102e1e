"""The commands that read and delete what is stored."""
