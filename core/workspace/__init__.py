"""What a user keeps: datasets, models and jobs."""
