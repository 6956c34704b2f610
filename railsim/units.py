"""Conversions between SI and the units that people read."""

KMH_PER_MPS = 3.6
GRAVITY_MPS2 = 9.81
JOULES_PER_KWH = 3.6e6
