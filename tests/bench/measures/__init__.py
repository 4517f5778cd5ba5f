"""The figures of `./dev bench`, which docs/benchmarks.md describes."""
