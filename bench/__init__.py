"""Benchmarks. Run one with `make bench-NAME`."""
