"""A champion's test results keep the rules that they were scored under."""

from railway_kit import card_of

from railsim.driving.scorecard import summarise
from railsim.sim.scenario import Rules
from railsim.storage.champion import Champion
from railsim.storage.library.entry import Home, read_entry


def test_the_library_takes_a_champions_rules_from_its_test(fixtures_dir, short_run, tmp_path):
    old = fixtures_dir / "champion-v1.json"
    assert read_entry(old, Home.SAVED).score_version == Rules.FIRST_RELEASE

    retested = Champion.load(old).model_copy(update={"test": summarise([card_of(short_run)])})
    retested.save(path := tmp_path / "retested.json")
    assert read_entry(path, Home.SAVED).score_version == Rules.WITH_ECONOMY
