"""Serving visitors: the server, jobs, caches and workspaces. The library never imports this."""

import gc

# With Python's default of 700 new objects, collections take a fifth of the time of the imports.
gc.set_threshold(10_000)
