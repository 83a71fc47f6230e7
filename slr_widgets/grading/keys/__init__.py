"""For each statistic in catalog.toml: its value, its working error and its misconceptions."""
