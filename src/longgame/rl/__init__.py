"""Reinforcement learning for teams that take turns. Nothing here knows a game."""
