"""Plays commands as FGA (Fate/Grand Automata) does, and searches for good ones."""
