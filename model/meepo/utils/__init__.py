"""Utilities that are not specific to point clouds."""
