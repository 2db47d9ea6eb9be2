"""One player's games together: what keeps going wrong."""
