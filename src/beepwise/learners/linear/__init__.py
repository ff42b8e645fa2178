"""Logistic and ridge models."""
