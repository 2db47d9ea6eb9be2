"""The commands of `longgame sc2`. Each imports what it needs, so `--help` answers at once."""
