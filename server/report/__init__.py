"""A student's report: views kept as they were, answers to a worksheet, and files to hand in."""
