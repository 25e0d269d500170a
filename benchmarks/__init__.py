"""`make bench`: every figure is a ratio measured in one run. docs/performance.md has the method."""
