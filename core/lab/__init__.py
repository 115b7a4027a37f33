"""Lab files to tidy tables, and the checks on them."""
