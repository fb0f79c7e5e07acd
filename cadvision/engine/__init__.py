"""The Runner, checkpoints and hooks."""
