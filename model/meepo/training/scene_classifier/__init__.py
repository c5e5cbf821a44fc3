"""Training of the classifier that detects the scene type, the up direction and the unit of a cloud."""
