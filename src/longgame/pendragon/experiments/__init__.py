"""The article's experiments: what they are, running them, and their report."""
