"""Numeric rows as text: XYZ, PTS and CSV files, and the bodies of ASCII PLY and PCD files."""
