"""The ways to train a team. They need the `train` extra."""
