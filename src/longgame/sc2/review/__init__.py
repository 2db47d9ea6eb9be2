"""From a `Timeline` and an exported model to what a player reads."""
