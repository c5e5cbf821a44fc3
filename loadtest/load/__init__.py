"""Load tests of the service on loopback. Each scenario prints its tables for docs/load.md."""
