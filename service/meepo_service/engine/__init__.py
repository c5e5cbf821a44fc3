"""Request processing: admission, the tile queue, batching and the device workers."""
