"""From a `Timeline` to features and labels, Parquet shards and batches."""
