"""The input features of points and voxels."""
