"""Seeded simulation: samples from a population, the bootstrap and the permutation test."""
