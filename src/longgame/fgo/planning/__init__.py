"""Plans as FGA (Fate/Grand Automata) plays them."""
