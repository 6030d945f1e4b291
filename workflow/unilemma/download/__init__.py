"""Fetches sources by their address."""
