"""The public lists and the scoring that `training`, `benchmarks` and the tests share."""
