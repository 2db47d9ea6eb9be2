"""From the bytes of a replay to a `Timeline`: what each player had, and when."""
