import json

import pytest
import tomli_w

from hdis.features.cost.whatif import Flip, explore
from hdis.features.cost.whatif_axes import read_axes
from hdis_services.montecarlo.step import simulations_run
from hdis_shared.base.errors import UserError
from hdis_shared.budget.household import Household
from hdis_shared.budget.words import answer
from hdis_shared.buyers.profile import Buyer, Profile
from tests.support.markets import sample_pipeline
from tests.support.sample_buyers import BOTTOM, FALLING, POLICY, assess

SAMPLE = ("--sample", "--as-of", BOTTOM)
FIELDS = ("action", "row", "table_action", "failed_guards")


def grid(as_of=BOTTOM, **axes):
    return explore(sample_pipeline(2), Buyer(), as_of, axes)


def test_every_cell_of_a_full_grid_is_that_profiles_own_decision():
    own = {"income": 170_000, "rent": 1_500, "risk_model": "stress"}
    axes = {
        "price": [400_000, 900_000],
        "down_payment": ["10%", 200_000],
        "mortgage_rate": [3, 7],
        "horizon_years": [3, 8],
        "risk_tolerance_pct": [8, 30],
        "temperament": ["cautious", "eager"],
    }
    cells = explore(sample_pipeline(2), Buyer(profile=Profile(**own)), BOTTOM, axes).cells
    assert len(cells) == 64
    assert len({cell.action for cell in cells}) >= 4
    for cell in cells:
        state = assess(**own, **cell.changes)
        assert [getattr(cell, name) for name in FIELDS] == [getattr(state.decision, name) for name in FIELDS]
        assert (cell.rms, cell.cash_to_close) == (state.regret.rms, state.purchase.cash_to_close)


def test_the_commands_agree(hdis, tmp_path):
    cells = json.loads(hdis("whatif", *SAMPLE, "--horizon", "3", "5", "--down=12.5%", "--json").out)["cells"]
    assert cells[0]["action"] != cells[1]["action"]
    for cell in cells:
        (tmp_path / "cell.toml").write_text(tomli_w.dumps(cell["changes"]))
        decided = json.loads(hdis("decide", *SAMPLE, "--profile", tmp_path / "cell.toml", "--json").out)
        assert [cell[name] for name in FIELDS] == [decided["decision"][name] for name in FIELDS]
        assert cell["rms"] == decided["regret"]["rms"]


def test_a_place_and_a_kind_of_home_are_tried_as_the_call_would_take_them(hdis, tmp_path):
    own = {"price": 450_000, "condo_fee": 900, "income": 190_000, "cash": 200_000, "living_costs": 4_500}
    (file := tmp_path / "me.toml").write_text(tomli_w.dumps(own))
    flags = (*SAMPLE, "--profile", file, "--json")
    found = hdis("whatif", *flags, "--place", "Richmond", "Hill", "Scarborough", "--type", "condo", "semi")
    cells = json.loads(found.out)["cells"]
    assert [tuple(cell["values"].values()) for cell in cells[::3]] == [
        ("richmond_hill", "condo"),
        ("scarborough", "semi"),
    ]
    for cell in cells:
        tried = {key: value for key, value in (own | cell["changes"]).items() if value is not None}
        assert "price" not in tried and ("condo_fee" in tried) == (cell["values"]["home_type"] == "condo")
        file.write_text(tomli_w.dumps(tried))
        state = json.loads(hdis("decide", *flags).out)
        figures = ("price", "monthly_cost", "cash_to_close")
        assert [cell[name] for name in figures] == [state["purchase"][name] for name in figures]
        assert cell["action"] == state["decision"]["action"]


def test_each_row_has_the_calls_own_answer_on_affording_it():
    own = {"income": 170_000, "cash": 220_000, "living_costs": 5_000}
    axes = {"price": [300_000, 600_000, 750_000, 1_500_000], "horizon_years": [3, 8]}
    cells = explore(sample_pipeline(2), Buyer(profile=Profile(**own)), BOTTOM, axes).cells
    for cell in cells:
        state = assess(**own, **cell.changes)
        assert cell.afford == answer(Household.of(state, POLICY), state.purchase).short
    assert {cell.afford_tone for cell in cells if cell.financing == "passed"} > {"good"}


def test_a_flip_is_marked_once_where_it_happens():
    cells = grid(horizon_years=[3, 4, 5, 6], mortgage_rate=[4]).cells
    assert [cell.flips for cell in cells] == [(), (), (Flip(axis="horizon_years", value=4, action="PREPARE"),), ()]


def test_with_no_axes_each_is_varied_alone_on_the_same_simulations():
    assess()
    before, swept = simulations_run(), grid()
    assert simulations_run() == before
    assert len(swept.axes) == 6
    assert {len(cell.values) for cell in swept.cells} == {1}


@pytest.mark.parametrize("typed", [["500k,600k"], ["500,000, 600,000"], ["$500,000", 600_000, "500k"], "500000;600000"])
def test_lists_as_people_type_them(typed):
    assert grid(price=typed, rent=[""]).axes == {"price": (500_000, 600_000)}


@pytest.mark.parametrize(
    ("axis", "typed", "values"),
    [
        ("price", "$ 650,000 $ 700,000", (650_000, 700_000)),
        ("price", "650 000 1 250 000 or 1.3 million", (650_000, 1_250_000, 1_300_000)),
        ("price", ["1,2m", "650", "000"], (1_200_000, 650_000)),
        ("rent", "900 950 2 400", (900, 950, 2_400)),
        ("rent", "$2,400/month, $2,600 a month", (2_400, 2_600)),
        ("mortgage_rate", "4,25%", (4.25,)),
        ("mortgage_rate", "4,5 5.5 %", (4.5, 5.5)),
        ("horizon_years", "5 years and 18 months", (5, 1.5)),
        ("down_payment", "10 percent,60k 20% down", ("10%", 60_000, "20%")),
        ("in_toronto", "Yes no", ("yes", "no")),
    ],
)
def test_spaces_and_commas_inside_a_value_do_not_split_it(axis, typed, values):
    assert read_axes({axis: typed}, POLICY) == {axis: values}


def test_means_and_taxes_can_be_varied(hdis):
    flags = ("--price=650k", "--toronto", "no", "yes", "--first-time", "--income", "90k", "--cash", "200k", "--json")
    outside, inside = json.loads(hdis("whatif", *SAMPLE, *flags).out)["cells"]
    assert (outside["cash_to_close"], inside["cash_to_close"]) == (137_475, 137_475 + 9_475 - 4_475 + 113.07)
    assert (inside["financing"], inside["changes"]["in_toronto"]) == ("failed", True)


def test_nothing_changes_unseen_and_no_check_is_no_pass():
    result = grid(price=[500_000, 650_000])
    assert [(cell.down_payment, cell.financing) for cell in result.cells] == [
        (100_000, "not checked"),
        (130_000, "not checked"),
    ]
    assert "follows the price" in result.assumed[0]
    [cell] = grid(price=[650_000], down_payment=["5%"]).cells
    assert cell.financing == "failed" and "$40,000" in cell.obstacles[0]


def test_a_down_payment_above_its_price_is_left_out_and_counted():
    result = grid(price=[300_000, 500_000], down_payment=[400_000])
    assert ([cell.values["price"] for cell in result.cells], result.skipped) == ([500_000], 1)


@pytest.mark.parametrize(
    ("axes", "says"),
    [
        ({"prices": [500_000]}, "Did you mean 'price'"),
        ({"mortgage_rate": [0.045]}, "in percent"),
        ({"price": "600 700"}, "one amount or several"),
        ({"down_payment": ["10"]}, "write 10%"),
        ({"down_payment": ["120%"]}, "0% to 100%"),
        ({"place": ["Oshwa"]}, "Did you mean 'Oshawa'"),
        ({"place": ["Oshawa"], "in_toronto": ["yes"]}, "Leave this out"),
        ({"temperament": ["eagre"]}, "Did you mean 'eager'"),
        ({"temperament": ["eager"], "loss_aversion": [2]}, "either"),
        ({"price": [300_000], "down_payment": [400_000]}, "more than its price"),
        ({"rent": range(1000, 1040), "horizon_years": range(1, 41)}, "1,600 combinations"),
    ],
)
def test_refusals(axes, says):
    with pytest.raises(UserError, match=says):
        grid(**axes)


def test_the_text_is_labelled_and_says_what_flips_or_why_nothing_does(hdis, home):
    bottom = hdis("whatif", *SAMPLE, "--horizon=3, 5").out
    assert bottom.startswith("SYNTHETIC")
    assert "Years of stay from 3 to 5: “Prepare” becomes “Buy" in bottom
    assert "None of these changes the call." in hdis("whatif", "--sample", "--as-of", FALLING).out
    assert not list(home.rglob("ledger*"))
