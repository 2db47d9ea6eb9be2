"""Networks and baselines: arrays in, arrays out."""
