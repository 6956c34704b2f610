"""NEAT: genomes, their mutation and species, bred by neat-python."""
