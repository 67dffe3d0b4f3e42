"""One script for each page; `ui` and `views` hold what the scripts import."""
