"""Batches of files: what a job is, how far it has come, and the engines that run it."""
