"""Bicycle rentals."""
