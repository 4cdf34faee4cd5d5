"""`mlgoc train` and `mlgoc plugin`. See docs/training.md."""
