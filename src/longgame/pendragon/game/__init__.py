"""The game itself: heroes and levels as data, the rules, and what each agent sees."""
