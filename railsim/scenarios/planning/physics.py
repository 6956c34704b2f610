"""A train's figures as the accelerations that the railway works in."""

import numpy as np

from railsim.scenarios.train import Train
from railsim.sim.compiler.records import Floats
from railsim.sim.scenario import Setup
from railsim.units import GRAVITY_MPS2, KMH_PER_MPS

# The most that the wheels can pass to the rail. Emergency braking adds sand, and gets more.
DRY_ADHESION_MPS2 = 3.0
WET_ADHESION_MPS2 = 0.8
LOW_ADHESION_MPS2 = 0.55


def fit_train(setup: Setup, train: Train, adhesion_mps2: float) -> Floats:
    """Fill in the train's part of `setup`, and return its traction at each whole km/h."""
    inertia_kg = train.mass_t * 1000 * train.rotating_mass_factor
    service_mps2 = min(train.service_brake_mps2, adhesion_mps2)
    setup.train_length_m = train.length_m
    setup.inertia_kg = inertia_kg
    setup.gravity_mps2 = GRAVITY_MPS2 / train.rotating_mass_factor
    setup.davis_a_mps2 = train.davis_a_n / inertia_kg
    setup.davis_b_per_s = train.davis_b_n_per_mps / inertia_kg
    setup.davis_c_per_m = train.davis_c_n_per_mps2 / inertia_kg
    setup.rated_brake_mps2 = train.service_brake_mps2
    setup.service_brake_mps2 = service_mps2
    setup.emergency_brake_mps2 = service_mps2 * train.emergency_brake_factor
    setup.build_up_per_s = 1 / train.build_up_s
    setup.adhesion_mps2 = adhesion_mps2
    speeds_kmh, efforts_kn = zip(*train.tractive_effort_kmh_kn, strict=True)
    whole_kmh = np.arange(int(train.max_speed_kmh) + 3)
    traction_mps2: Floats = np.interp(whole_kmh, speeds_kmh, efforts_kn) * 1000 / inertia_kg
    return traction_mps2


def top_speed_mps(train: Train) -> float:
    return train.max_speed_kmh / KMH_PER_MPS
