"""From the files that people have to plain text and tables. A format's library loads on use."""
