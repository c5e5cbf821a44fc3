"""Benchmarks against other programs, and load tests."""
