"""Serving visitors: the server, jobs, caches and workspaces. The library never imports this."""
