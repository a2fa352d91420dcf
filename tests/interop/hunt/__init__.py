"""Hunts for harm: makes small random models, damages them, and runs them before and after fix and convert."""
