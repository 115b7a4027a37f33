"""Each module prints its figures: `python -m benchmarks.NAME`. Run one at a time, on a quiet machine."""
