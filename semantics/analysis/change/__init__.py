"""How the use of words changes over time."""
