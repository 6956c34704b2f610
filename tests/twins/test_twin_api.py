import pytest

from railsim import api
from tests.twins.twin_helpers import scripted


def test_recordings_files_and_folders_can_be_mixed(tmp_path):
    scripted(1, margin_kmh=12).save(tmp_path / "a.drive")
    mixed = api.driving_style([scripted(0, margin_kmh=12), str(tmp_path)])
    assert mixed.distance_km == pytest.approx(6, abs=0.1)
    assert mixed.style["margin_kmh"] == pytest.approx(12, abs=1.5)
    assert api.driving_style(tmp_path / "a.drive").distance_km == pytest.approx(3, abs=0.1)


def test_a_twin_is_saved_and_driven_like_any_champion(tmp_path):
    twin = api.evolve_twin(scripted(delay_s=1.5), "night-shift-human", generations=2)
    twin.save(path := str(tmp_path / "twin.json"))
    driven = api.record(path)
    assert driven.header.experiment.name == "night-shift-human"
    assert driven.trace["reaction_s"].max() == pytest.approx(1.5, abs=0.25)


@pytest.mark.parametrize(
    ("drives", "options", "words"),
    [
        ([], {}, "too little driving"),
        (7, {}, "not 7"),
        ("missing.drive", {}, "missing.drive"),
        (None, {}, "not None"),
        ([], {"generations": 0}, "generations must be at least 1"),
    ],
)
def test_bad_input_is_named(drives, options, words):
    with pytest.raises(api.UserError, match=words):
        api.evolve_twin(drives, **options)


def test_more_recordings_than_a_file_can_name_are_refused_before_any_work():
    with pytest.raises(api.UserError, match="201 recordings"):
        api.evolve_twin([scripted()] * 201)
