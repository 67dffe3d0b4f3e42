"""Vectors by predicting. Read plain_step.py first; the rest makes that step fast."""
