"""Voxelization of a whole packed batch on any device. `preprocessing.voxelization` does the same per tile, in Numba.

Every shape is known before the data is, so nothing here synchronizes with the host, and a CUDA graph can record it.
"""
