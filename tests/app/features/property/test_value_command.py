"""Made-up sales, in the shapes that real exports have."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SALES = Path(__file__).with_name("sales")


@pytest.fixture
def value(hdis):
    return lambda name, words="": hdis("value", "--sales", SALES / name, "--as-of", "2026-12-20", *words.split())


@pytest.mark.parametrize(
    ("name", "words", "expected", "count"),
    [
        ("place.csv", "--type detached --floor-area 1500-2000 --place Leaside", 1_800_000, 6),
        ("place.csv", "--type detached --floor-area 1500-2000 --place Etobicoke", 1_800_000, 6),
        ("semi.csv", "--type semi --bedrooms 3 --bathrooms 3", 800_000, 6),
        ("per-foot.csv", "--type condo --floor-area 550", 600_000, 6),
        ("co-op.csv", "--type condo --floor-area 700-799", 650_000, 4),
        ("repeats.csv", "--type detached", 950_000, 4),
        ("unsold.csv", "--type condo --floor-area 760 --as-of 2026-04-20", 623_000, 3),
        ("sold-for.csv", "--type condo --floor-area 760 --as-of 2026-04-20", 623_000, 3),
        ("yy-mm-dd.csv", "--type condo --floor-area 760 --as-of 2026-04-20 --dates year-first", 623_000, 4),
        ("two-areas.csv", "--type condo --floor-area 750", 600_000, 6),
        ("square-feet.csv", "--type detached --floor-area 1750", 900_000, 5),
        ("parking-words.csv", "--type condo", 620_000, 5),
        ("grouping.csv", "--type detached", 754_000, 4),
        ("timestamps.csv", "--type detached", 834_000, 4),
        ("reso.json", "--type detached", 814_000, 4),
    ],
)
def test_a_file_as_agents_send_it_gives_the_right_value(value, name, words, expected, count):
    found = json.loads(value(name, f"{words} --json").out)
    assert found["estimate"] == pytest.approx(expected, rel=0.02)
    assert len(found["comparables"]) == count
    assert found["offer"]["walk_away"] <= max(each["adjusted_price"] for each in found["comparables"])


def test_a_community_column_keeps_the_benchmark(value):
    found = json.loads(value("community.tsv", "--type condo --place C01 --as-of 2026-01-10 --sample --json").out)
    assert (found["dated_by"], found["against_asking"]["count"], found["doubt"]) == ("benchmark", 8, None)


def test_the_text_says_what_was_read_before_the_value_and_where_each_sale_is(value):
    text = " ".join(value("repeats.csv", "--type detached").out.split())
    order = ["Wr = bathrooms", "Left out 2 rows", "it is worth about", "sold above it", "Brampton"]
    assert [text.index(each) for each in order] == sorted(text.index(each) for each in order)


def test_a_home_listed_far_under_its_range_is_pointed_out(value):
    assert "listed low to draw bids" in " ".join(value("co-op.csv", "--type condo --asking 499k").out.split())


@pytest.mark.parametrize(("name", "words"), [("semi.csv", "--type semi --place Leaside"), ("place.csv", "")])
def test_sales_that_are_not_known_to_be_near_the_home_give_no_offer(value, name, words):
    text = " ".join(value(name, words).out.split())
    assert "no offer" in text and "Open at" not in text and "worth about" not in text


@pytest.mark.parametrize(
    ("name", "words", "cure"),
    [
        ("yy-mm-dd.csv", "", "--dates"),
        ("semi.csv", "", "Say which kind"),
        ("semi.csv", "--column price=Paid", "no column 'Paid'"),
        ("semi.csv", "--column status=Municipality", '--sold-status "Brampton"'),
        ("semi.csv", "--unsold-status Sld", "gives no sale"),
    ],
)
def test_a_question_names_the_flag_that_answers_it(value, name, words, cure):
    done = value(name, words)
    assert done.code == 2 and cure in " ".join(done.err.split())


def test_json_is_whole_in_a_terminal_that_knows_only_ascii(tmp_path):
    (path := tmp_path / "sold.csv").write_text((SALES / "co-op.csv").read_text().replace("Dogwood", "Émile"), "utf-8")
    words = [sys.executable, "-m", "hdis", "value", "--sales", path, "--as-of", "2026-12-20", "--json"]
    done = subprocess.run(words, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True)
    assert "Émile" in json.loads(done.stdout)["comparables"][0]["address"]
