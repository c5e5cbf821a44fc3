"""Random, augmented crops of labelled scans, and the batches that training builds from them."""
