"""Trainers, corpus readers and the steps of the workflows."""
