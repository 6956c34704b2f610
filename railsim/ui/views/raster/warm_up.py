"""Compiles the painters ahead of the first frame."""

import numpy as np

from railsim.sim.compiler.records import new_table
from railsim.ui.views.raster import flat, ground, solids
from railsim.ui.views.raster.space import SLICE_COUNT, Eye, Slice


def compile_painters() -> None:
    """Compile the painters, or load them from the cache, by painting nothing. Any thread may."""
    pixels, numbers = np.zeros((0, 2), np.uint32), np.zeros(2)
    flat.paint_polygons(pixels, np.zeros((0, 3, 2)), 0, 0, 1.0)
    flat.paint_halo(pixels, (0.0, 0.0), 1.0, 0, 1.0)
    flat.paint_ridge(pixels, numbers, 0.0, 0, 0)
    black = (0.0, 0.0, 0.0)
    view = (
        pixels,
        Eye(0.0, 0.0, 1.0, 0.0, 0.0, black, black, 0.0, 1.0),
        new_table(Slice, SLICE_COUNT),
    )
    ground.paint_patches(*view, numbers, new_table(ground.Patch, 0), np.zeros((2, 2)))
    ground.light_ground(*view, numbers, np.zeros((2, 2), np.float32), np.zeros(2, np.float32))
    tables = solids.Catalogue(
        new_table(solids.Shape, 0), new_table(solids.Face, 0), np.zeros((2, 3))
    )
    solids.paint_props(*view, tables, new_table(solids.Prop, 0), np.zeros((2, 2)))
    solids.paint_board(*view, np.zeros((2, 2), np.uint32), (0.0, 0.0, 1.0, 1.0))
