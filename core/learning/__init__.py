"""Things that make models: optimisers, validation and intervals."""
