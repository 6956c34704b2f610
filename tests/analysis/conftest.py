import shutil

import pytest

from railsim.cli import main


@pytest.fixture(scope="session")
def experiment_files(tmp_path_factory, tiny_experiment_file):
    """Two experiments that differ only in their scenario count."""
    folder = tmp_path_factory.mktemp("experiments")
    shutil.copy(tiny_experiment_file, folder)
    for count, name in ((1, "=Zoë <b>$x$"), (4, "many")):
        (folder / f"{count}.toml").write_text(
            f"name = '{name}'\nbased_on = 'tiny.toml'\n"
            f"evolution.lessons = [{{ scenarios = {count} }}]\n",
            encoding="utf-8",
        )
    return [folder / "1.toml", folder / "4.toml"]


@pytest.fixture(scope="session")
def local_study(tmp_path_factory, experiment_files):
    out = tmp_path_factory.mktemp("study")
    named = [f"--experiment={path}" for path in experiment_files]
    with pytest.raises(SystemExit) as ending:
        main(["study", *named, "--seeds=2", "--first-seed=3", "--workers=1", f"--out={out}"])
    assert not ending.value.code
    return out
