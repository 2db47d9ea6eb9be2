"""pendragon."""
