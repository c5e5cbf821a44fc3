"""Outputs that are derived from a labelled point cloud."""
