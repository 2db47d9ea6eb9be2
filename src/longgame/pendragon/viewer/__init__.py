"""One battle, turn by turn, in the terminal or as a page."""
