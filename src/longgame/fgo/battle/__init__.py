"""The real game's rules."""
