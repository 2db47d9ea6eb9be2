"""The battle as an environment for `longgame.rl`, and the agents that learn it."""
