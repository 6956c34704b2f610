"""An evolution strategy for a fixed list of numbers: CMA-ES, with its usual settings.

Each generation is drawn from a normal distribution, whose mean, shape and size then follow the
better half.
"""

import math

import numpy as np

from railsim.sim.compiler.records import Floats


class Strategy:
    def __init__(self, mean: Floats, step: float, size: int, chance: np.random.Generator) -> None:
        self.mean, self.step = np.array(mean, np.float64), step
        self._chance, count = chance, len(mean)
        weights = math.log((size + 1) / 2) - np.log(np.arange(1, size // 2 + 1))
        self._weights = weights / weights.sum()
        self._parents = parents = 1 / float(np.sum(self._weights**2))  # in effect
        self._step_rate = (parents + 2) / (count + parents + 5)
        self._damping = 1 + self._step_rate + 2 * max(0, ((parents - 1) / (count + 1)) ** 0.5 - 1)
        self._path_rate = (4 + parents / count) / (count + 4 + 2 * parents / count)
        self._path_share = 2 / ((count + 1.3) ** 2 + parents)
        parents_share = 2 * (parents - 2 + 1 / parents) / ((count + 2) ** 2 + parents)
        self._parents_share = min(1 - self._path_share, parents_share)
        self._usual_length = count**0.5 * (1 - 1 / (4 * count) + 1 / (21 * count**2))
        self._covariance = np.eye(count)
        self._step_path, self._shape_path = np.zeros((2, count))
        self._draws, self._moves = np.zeros((2, size, count))

    def ask(self) -> Floats:
        """A generation, with a row for each member."""
        self._draws = self._chance.standard_normal(self._draws.shape)
        self._moves = self._draws @ np.linalg.cholesky(self._covariance).T
        members: Floats = self.mean + self.step * self._moves
        return members

    def tell(self, costs: Floats) -> None:
        """Learn from the last generation's costs, of which the lowest is the best."""
        best = np.argsort(costs, kind="stable")[: len(self._weights)]
        moves = self._moves[best]
        move, draw = self._weights @ moves, self._weights @ self._draws[best]
        self.mean = self.mean + self.step * move
        self._step_path = self._followed(self._step_path, draw, self._step_rate)
        self._shape_path = self._followed(self._shape_path, move, self._path_rate)
        self._covariance *= 1 - self._path_share - self._parents_share
        self._covariance += self._path_share * np.outer(self._shape_path, self._shape_path)
        self._covariance += self._parents_share * (moves.T * self._weights) @ moves
        stride = float(np.linalg.norm(self._step_path)) / self._usual_length
        self.step *= math.exp(self._step_rate / self._damping * (stride - 1))

    def _followed(self, path: Floats, move: Floats, rate: float) -> Floats:
        followed: Floats = (1 - rate) * path + math.sqrt(rate * (2 - rate) * self._parents) * move
        return followed
