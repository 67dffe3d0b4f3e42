"""Documents as vectors, passage search, and passages that two documents share."""
