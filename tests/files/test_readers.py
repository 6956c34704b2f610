"""Every reader, on files as people save them, on broken ones, and on random damage."""

import codecs
import copy
import json
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers import FIXTURES, READERS, places_in, samples

from railsim.files.errors import UserError
from railsim.files.reading import MAX_DOCUMENT_MB, read_json
from railsim.trials.report.answer_summaries import answer_summaries
from railsim.trials.report.comparisons import comparisons_of
from railsim.trials.report.csv_files import write_tables
from railsim.trials.report.dataset import Dataset
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.report_files import ReportFiles

WRITTEN_BY_PEOPLE = ["experiment", "human experiment", "train", "route", "champion"]
ALIKE = [
    {"champion", "network", "twin"},
    {"experiment", "human experiment"},
    {"run", "tuning run"},
    {"checkpoint", "tuning checkpoint"},
]
TRIAL_RECORDS = sorted(
    path.relative_to(FIXTURES / "trial-v2") for path in FIXTURES.glob("trial-v2/*/**/*.json")
)
VERSIONED = ["champion", "recording", "run", "checkpoint", "trial"]


def refusal(kind, folder, content):
    """The one-line message, which must name the file."""
    path = READERS[kind].write(folder, content)
    with pytest.raises(UserError) as raised:
        READERS[kind].use(path)
    assert path.name in str(raised.value) and "\n" not in str(raised.value)
    return str(raised.value)


def with_integers(text):
    return re.sub(r"(?<=\d)\.0\b", "", text)


def in_capitals(text):
    names = "mixed|sigmoid|professional|permil|km/h|infinity|current_speed|throttle"
    return re.sub(f'"({names})"', lambda name: name[0].upper(), text)


@pytest.mark.parametrize("kind", WRITTEN_BY_PEOPLE)
def test_ordinary_variations_give_the_same_drive(kind, tmp_path):
    reader = READERS[kind]
    (folder := tmp_path / "Zoë's files [new]").mkdir()
    text = reader.text(reader.sample())
    expected = reader.use(reader.write(folder, text.encode()))
    variations = [
        codecs.BOM_UTF8 + text.encode(),
        text.replace("\n", "\r\n").encode(),
        f"\n\n{text.strip()}".replace("\n", " \t\n").encode(),
        with_integers(text).encode(),
        in_capitals(text).encode(),
        re.sub(r'("?name"?(:| =) ")', r"\1Zoë’s 電車 ", text).encode(),
    ]
    if not reader.is_toml:
        variations.append(text.encode("utf-16"))  # as Windows PowerShell redirects it
    for content in variations:
        assert reader.use(reader.write(folder, content)) == expected


@pytest.mark.parametrize("kind", READERS)
def test_empty_cut_and_foreign_files_each_get_one_message(kind, tmp_path):
    whole = samples()[READERS[kind].file_name]
    assert "empty" in refusal(kind, tmp_path, b"")
    if kind == "recording":
        cuts = [whole[:end] for end in range(20, len(whole), len(whole) // 40)]
    else:  # text that is cut between two values can still be valid
        cuts = [whole[: len(whole) // 2].rstrip(b'\n ]"') + b"["]
    assert all("cut short" in refusal(kind, tmp_path, cut) for cut in cuts)
    refusal(kind, tmp_path, b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    for other in READERS.keys() - next((kinds for kinds in ALIKE if kind in kinds), {kind}):
        refusal(kind, tmp_path, samples()[READERS[other].file_name])


def test_a_file_of_another_kind_is_called_what_it_is(tmp_path):
    assert "is a champion file" in refusal("route", tmp_path, samples()["champion.json"])
    assert "'railsim-run'" in refusal("champion", tmp_path, samples()["run.json"])


@pytest.mark.parametrize("kind", READERS)
def test_a_misspelt_key_is_named_with_the_nearest(kind, tmp_path):
    data = READERS[kind].sample()
    key = max(data, key=len)
    data[key[:-1]] = data.pop(key)
    assert f"'{key[:-1]}'; did you mean '{key}'?" in refusal(kind, tmp_path, data)


@pytest.mark.parametrize("kind", VERSIONED)
def test_a_newer_format_asks_for_an_update(kind, tmp_path):
    data = READERS[kind].sample() | {"version": 99, "novelty": 1}
    assert "newer railsim" in refusal(kind, tmp_path, data)


@pytest.mark.parametrize("kind", READERS)
def test_nan_is_refused(kind, tmp_path):
    data = READERS[kind].sample()
    holder, key = next(place for place in places_in(data) if type(place[0][place[1]]) is float)
    holder[key] = float("nan")
    assert "(found nan)" in refusal(kind, tmp_path, data)


def test_what_could_be_misread_is_refused(tmp_path):
    train = READERS["train"].sample()
    assert "mass_t must be a number" in refusal("train", tmp_path, train | {"mass_t": True})
    assert "'160,5'" in refusal("train", tmp_path, train | {"mass_t": "160,5"})
    assert "save it as UTF-8" in refusal("train", tmp_path, 'name = "Zoë"'.encode("cp1252"))
    assert "'stops' is given twice" in refusal("route", tmp_path, b'{"stops": 1, "stops": 2}')


def test_a_network_that_cannot_run_is_refused(tmp_path):
    def with_links(*ends):
        data = READERS["champion"].sample()
        data["brain"]["links"] = [{"source": a, "target": b, "weight": 1} for a, b in ends]
        return refusal("champion", tmp_path, data)

    assert "cycle" in with_links(("brake", "throttle"), ("throttle", "brake"))
    assert "did you mean 'current_speed'?" in with_links(("curent_speed", "brake"))
    assert "limit of 20,000" in with_links(*[("gradient", "brake")] * 20_001)


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("champion", b"[" * 100_000),
        ("route", b'{"metadata": {"a":' + b"[" * 300 + b"]" * 300 + b"}}"),
        ("train", b"a = " + b"[" * 100_000),
        ("experiment", b"a" + b".a" * 100_000 + b" = 1"),
        ("experiment", b"#" * (2**20 + 1)),
        ("experiment", b"evolution.population = 1_000_000_000"),
        ("experiment", b"route.length_km = 1e6"),
    ],
    ids=range(7),
)
def test_limits_are_stated(kind, content, tmp_path):
    assert re.search(r"(limit of|less than or equal to) \d", refusal(kind, tmp_path, content))


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(MAX_DOCUMENT_MB * 2**20 + 1)
    with pytest.raises(UserError, match=f"limit of {MAX_DOCUMENT_MB} MB"):
        read_json(tmp_path / "huge.json")


def test_a_spoilt_log_says_what_to_do(tmp_path):
    path = READERS["run"].write(tmp_path, samples()["run.json"])
    (tmp_path / "log.csv").write_bytes(samples()["log.csv"].replace(b",", b";"))
    with pytest.raises(UserError, match=r"move it away.*line 2"):
        READERS["run"].use(path)
    (tmp_path / "log.csv").unlink()
    assert [row.generation for row in READERS["run"].use(path)] == [3]


def works_or_is_refused(kind, folder, content):
    try:
        assert READERS[kind].use(READERS[kind].write(folder, content))
    except UserError as error:
        assert str(error)


ODD_VALUES = st.one_of(
    st.integers(-2, 40),
    st.sampled_from([2**31, 2**70, 1e-300, 1e300, float("inf"), True, [], {}, [[]], {"a": 1}]),
    st.floats(-1e4, 1e4),
    st.text(max_size=5),
)


def with_odd_values(data, draws):
    for _ in range(draws.draw(st.integers(1, 2))):
        places = list(places_in(data))
        holder, key = places[draws.draw(st.integers(0, len(places) - 1))]
        if (value := draws.draw(ODD_VALUES | st.none())) is None:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(value)
    return data


@pytest.mark.parametrize("kind", READERS)
@given(st.data())
def test_no_value_in_any_place_causes_a_crash(kind, tmp_path_factory, draws):
    data = with_odd_values(READERS[kind].sample(), draws)
    works_or_is_refused(kind, tmp_path_factory.mktemp("fuzz"), data)


@given(st.data())
def test_no_value_in_a_trials_records_loses_the_rest_of_them(tmp_path_factory, draws):
    folder = shutil.copytree(FIXTURES / "trial-v2", tmp_path_factory.mktemp("fuzz") / "trial")
    path = folder / draws.draw(st.sampled_from(TRIAL_RECORDS))
    path.write_text(json.dumps(with_odd_values(json.loads(path.read_bytes()), draws)))
    dataset = Dataset(TrialFolder(folder))
    with ReportFiles(folder) as files:
        write_tables(files, dataset, [], comparisons_of(dataset), [])
    answer_summaries(dataset)
    assert dataset.analysed_runs or path.name in " ".join(dataset.problems)


@pytest.mark.parametrize("kind", READERS)
@given(st.floats(0, 1), st.integers(0, 30), st.binary(max_size=4))
def test_no_damage_to_the_bytes_causes_a_crash(kind, tmp_path_factory, share, lost, gained):
    whole = samples()[READERS[kind].file_name]
    at = int(share * len(whole))
    damaged = whole[:at] + gained + whole[at + lost :]
    works_or_is_refused(kind, tmp_path_factory.mktemp("fuzz"), damaged)
