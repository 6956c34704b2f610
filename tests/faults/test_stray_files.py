"""Files that people leave among railsim's own."""

import shutil

from benchmarks.kills import EXPERIMENT
from railsim.analysis.study.measuring import StoredEvolution
from railsim.evolution.runs.folder import EvolutionFolder


def test_a_copy_beside_a_champion_is_not_one_of_the_runs(cli, tmp_path):
    options = ("--generations", 1, "--workers", 1, "--out", tmp_path)
    assert cli("evolve", "--experiment", EXPERIMENT, *options).status == 0
    folder = EvolutionFolder(tmp_path)
    [only] = folder.champion_paths()
    shutil.copy(only, only.with_stem(f"{only.stem} - Copy"))
    assert folder.champion_paths() == [only]
    assert StoredEvolution(0, folder, folder.log()).champion_path() == only
