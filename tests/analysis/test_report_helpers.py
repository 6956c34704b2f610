import csv
import math

import pytest
from scipy import stats

from railsim.analysis.figures import inline_svg, new_figure
from railsim.analysis.intervals import mean_interval, share_interval
from railsim.analysis.pages import write_page
from railsim.analysis.spreadsheet import write_csv

AWKWARD = r'<script>"Zoë" $\frac{$ & 運転'


def test_csv_keeps_accents_and_numbers_and_disarms_formulas(tmp_path):
    rows = [{"name": "Zoë, \n2nd", "late": -1.5}, {"name": " =1+1", "late": math.nan, "more": 2}]
    write_csv(tmp_path / "a.csv", rows)
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        read = list(csv.reader(file))
    assert read == [["name", "late", "more"], ["Zoë, \n2nd", "-1.5", ""], ["' =1+1", "", "2"]]


def test_csv_keeps_a_small_number_apart_from_zero(tmp_path):
    write_csv(tmp_path / "a.csv", [{"p": p} for p in (3.21987e-9, 0.0123456789, -0.0)])
    assert (tmp_path / "a.csv").read_text("utf-8-sig").split() == [
        "p",
        "3.22e-09",
        "0.012346",
        "0.0",
    ]


def test_text_stays_text_in_pages_and_their_charts(tmp_path):
    with new_figure() as figure:
        figure.subplots().bar([AWKWARD], [1])
        chart = inline_svg(figure, AWKWARD)
    template = tmp_path / "page.html"
    template.write_text(
        '{% extends "base.html" %}{% import "parts.html" as parts %}'
        "{% block title %}{{ name }}{% endblock %}{% block content %}"
        "{{ parts.figure(chart, name) }}{{ parts.table([name], [[name]]) }}{% endblock %}"
    )
    write_page(tmp_path / "out.html", template, name=AWKWARD, chart=chart)
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "<svg role" in page
    assert r"$\frac{$ &amp; 運転</text>" in page


def test_intervals_agree_with_scipy():
    first = [1.0, 4.0, 2.5, 7.0]
    one = stats.ttest_1samp(first, 0).confidence_interval()
    share = stats.binomtest(3, 10).proportion_ci(method="wilson")
    assert mean_interval(first)[1:3] == pytest.approx(tuple(one))
    assert share_interval(3, 10)[1:3] == pytest.approx(tuple(share))


def test_too_few_samples_give_no_interval():
    assert mean_interval([]).text() == share_interval(0, 0).text() == "–"
    assert mean_interval([2]).text() == "2.0"
    assert mean_interval([4, 4]).text() == mean_interval([4, 4.001, 4]).text() == "4.0"
    assert mean_interval([1, 2, 3]).text() == "2.0 (-0.5 to 4.5)"
