"""The Benetech competition: its annotations, submission format and metric."""
