"""Fitting, exporting and evaluating models."""
