"""Simulated diaries and sensor data."""
