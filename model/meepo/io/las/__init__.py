"""LAS 1.0 to 1.4, LAZ and COPC."""
