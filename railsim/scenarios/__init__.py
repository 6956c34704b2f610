"""Experiments, trains and routes, and how they become the types that the railway runs on."""

GENERATOR_VERSION = 1
MAX_SEED = 2**31 - 1
