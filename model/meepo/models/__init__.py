"""Model cards, and the registry of model directories."""
