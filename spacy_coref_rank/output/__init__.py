"""Resolved text, explanations and the HTML view."""
