"""What the benchmarks share: data, measuring, comparing and racing."""
