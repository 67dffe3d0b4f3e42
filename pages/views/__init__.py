"""Sections of the larger pages, named <page>_<section>."""
