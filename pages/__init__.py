"""One script for each page; `ui` and `parts` hold what the scripts import."""
