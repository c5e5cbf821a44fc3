"""Conversion of a point cloud to network input: coordinate frame, tiles, voxels and features."""
