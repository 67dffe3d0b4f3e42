"""The pictures of the Learn pages."""
