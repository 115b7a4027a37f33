"""Pure soil mechanics. Compression is positive, and stresses are in kPa."""
