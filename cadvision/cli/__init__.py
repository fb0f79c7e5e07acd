"""Argument parsing and messages. Heavy imports wait until a command needs them."""
