"""The Learn pages' small examples, with every step between input and result kept."""
