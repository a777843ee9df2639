"""Scores charts against a table of true values, and reports on the worst."""
