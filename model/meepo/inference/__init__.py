"""Inference: from a point cloud and a model to labels."""
