"""A folder for each page, with its views. `learn` holds what the Learn pages share."""
