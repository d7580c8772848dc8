import json
import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis.home import Home
from hdis_shared.base.toml_file import parse_toml
from hdis_shared.buyers.editing import with_changes
from hdis_shared.buyers.keys import KEYS, PLAN
from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.stores.ledger import Ledger
from tests.support.web_home import AWKWARD_NAMES, DAYS, text_of

BY_HAND = (
    '# Our plan, as agreed in May\r\nPrice = "$650,000"  # no higher!\r\nrent = 2400 # "all in"\r\n\r\n# the end\r\n'
)


class Tab:
    """The form as a browser holds it."""

    def __init__(self, web, page=None):
        self.web, self.page = web, page or web.get("/numbers")

    @property
    def fields(self):
        html = self.page.text.partition('class="numbers"')[2]
        inputs = re.findall(r'<input[^>]*? name="([^"]+)" value="([^"]*)"([^>]*)>', html)
        radios = set(re.findall(r'type="radio" name="(\w+)"', html))
        chosen = re.findall(r'<select [^>]*name="(\w+)"(?:(?!</select>).)*?value="([^"]*)" selected', html)
        typed = [(name, value) for name, value, rest in inputs if name not in radios or "checked" in rest]
        return {name: unescape(value) for name, value in typed + chosen}

    @property
    def marked(self):
        return set(re.findall(r'name="([^"]+)"[^>]* aria-invalid', self.page.text))

    def save(self, **typed):
        address = unescape(re.search(r'action="(/numbers[^"]*)"', self.page.text)[1])
        return Tab(self.web, self.web.post(address, data=self.fields | typed))


def profile(buyer=None):
    return Home.from_env().buyer(buyer).profile


def write(home, text, name="default"):
    home.settings.buyers.mkdir(parents=True, exist_ok=True)
    (path := home.settings.buyers / f"{name}.toml").write_bytes(text.encode())
    return path


def test_the_form_asks_every_key_and_where_and_what_kind_in_two_questions(web):
    assert set(KEYS) - set(Tab(web).fields) == {*PLAN.more, "area", "segment", "in_toronto"}


def test_a_region_and_a_segment_show_in_the_two_boxes_and_stay_until_those_change(empty, web):
    broad = {"area": "peel", "segment": "freehold", "in_toronto": False}
    empty.profile(**broad)
    tab = Tab(web)
    assert (tab.fields["place"], tab.fields["home_type"]) == ("Peel Region", "freehold houses")
    assert not tab.fields.keys() & broad.keys()
    tab.save(income="plenty").save(income="99k")
    assert profile() == parse_profile(broad | {"income": 99_000})
    Tab(web).save(home_type="semi", place="")
    assert (profile().home_type, profile().area) == ("semi", "gta")
    Tab(web).save(home_type="")
    assert profile().segment == "condo"


@pytest.mark.parametrize("where", [{}, {"place": "GTA"}, {"area": "gta"}, {"area": "peel"}])
def test_an_answer_about_torontos_tax_that_the_place_does_not_give_can_still_be_changed(empty, web, where):
    empty.profile(**where, in_toronto=True)
    assert Tab(web).fields["in_toronto"] == "yes"
    Tab(web).save(in_toronto="")
    assert not profile().pays_toronto_tax


def test_saving_reads_numbers_as_typed_records_the_call_and_shows_it(stocked, web):
    stocked.today = DAYS["BUY"]
    typed = {"price": "$ 650 000", "down_payment": "20%", "mortgage_rate": "4,25%", "horizon_years": "2 years"}
    page = Tab(web).save(**typed, place="leaside").page
    assert (page.url.path, "saved" in text_of(page), "<title>Prepare" in page.text) == ("/", True, True)
    assert profile() == parse_profile(typed | {"place": "C11"})
    assert Ledger(stocked.settings.ledger_db).newest("default").assessment.buyer.profile == profile()
    assert web.get("/api/decision").json()["out_of_date"] == []
    assert "saved" not in web.text("/")
    Tab(web).save(price="700k")
    assert profile().down_payment == 140_000
    assert (stocked.settings.buyers / "default.toml").stat().st_mode & 0o077 == 0


def test_every_mistake_is_marked_at_its_field_and_nothing_is_saved(empty, web):
    tab = Tab(web).save(price="650", income="plenty", cash="50k", fhsa="60k", place="Misisauga", rent="2400")
    assert (tab.page.status_code, tab.marked) == (422, {"price", "income", "fhsa", "place"})
    assert (tab.fields["income"], tab.fields["rent"]) == ("plenty", "2400")
    assert not empty.settings.buyers.exists()
    tab.save(price="650k", income="", fhsa="", place="")
    assert profile() == parse_profile({"price": 650_000, "cash": 50_000, "rent": 2400})


def test_saving_untouched_leaves_every_value_as_it_was(empty, web):
    values = {
        name: key.example
        for name, key in KEYS.items()
        if key.example and name not in {"fhsa", "rrsp", "rrsps", "income"}
    }
    empty.profile(**values, home_type="semi", first_time_buyer=False, new_home=True, name=AWKWARD_NAMES[1])
    Home.from_env().enrol()
    before = (empty.settings.buyers / "default.toml").read_bytes()
    assert Tab(web).save().page.url.path == "/"
    assert (empty.settings.buyers / "default.toml").read_bytes() == before


def test_comments_and_lines_written_by_hand_survive(empty, web):
    path = write(empty, BY_HAND)
    tab = Tab(web)
    path.write_bytes(f"{BY_HAND}heat = 90\r\n".encode())
    tab.save(price="600k", income="140k", rent="")
    comment, price, rent, _, last, heat, *_ = path.read_bytes().decode().split("\r\n")
    assert (price, rent) == ("price = 600000  # no higher!", '# rent =  # "all in"')
    assert (comment, last, heat) == ("# Our plan, as agreed in May", "# the end", "heat = 90")
    assert profile() == parse_profile({"price": 600_000, "income": 140_000, "heat": 90})


def test_two_tabs_merge_and_a_clash_is_shown_before_it_is_overwritten(empty, web):
    empty.profile(price=500_000)
    first, second, third = Tab(web), Tab(web), Tab(web)
    first.save(price="550k")
    second.save(income="150k")
    assert (profile().price, profile().income) == (550_000, 150_000)
    clash = third.save(price="600k", cash="90k")
    assert (clash.marked, "changed to $550,000" in text_of(clash.page), profile().cash) == ({"price"}, True, None)
    clash.save()
    assert (profile().price, profile().income, profile().cash) == (600_000, 150_000, 90_000)


def test_an_answer_goes_only_when_another_replaces_it_and_then_with_a_word(empty, web):
    kept = {"rent": 2400, "cash": 200_000, "rrsp": 150_000, "place": "C01", "home_type": "condo"}
    empty.profile(rent=2400, cash=200_000, rrsp=150_000, area="peel", segment="freehold", in_toronto=False)
    assert Tab(web).save(selling="yes").marked == {"current_home_value"}
    sale = {"current_home_value": "800k", "current_mortgage": "300k"}
    said = text_of(Tab(web).save(selling="yes", **sale, place="C01", home_type="condo").page)
    assert profile() == parse_profile(kept | sale)
    assert "were removed" in said and "Is it in the City of Toronto: no" in said
    assert "What you still owe on it: $300,000" in text_of(Tab(web).save(selling="no").page)
    assert profile() == parse_profile(kept)


def test_a_first_home_and_a_home_to_sell_are_questioned_and_the_gta_keeps_toronto(empty, web):
    empty.profile(first_time_buyer=True, in_toronto=True)
    assert "Someone with a home to sell" in text_of(Tab(web).save(selling="yes", current_home_value="800k").page)
    Tab(web).save(place="GTA")
    assert (profile().first_time_buyer, profile().pays_toronto_tax) == (True, True)


def test_a_faulty_file_can_be_put_right_on_the_page(empty, web):
    write(empty, "prise = 500000\nsegment = 'castle'\nnew_home = 'perhaps'\nrent = 2400")
    tab = Tab(web)
    assert tab.marked == tab.save().marked == {"prise", "segment", "new_home"}
    tab.save(prise="", price="500k", segment="condo", new_home="")
    assert profile() == parse_profile({"price": 500_000, "segment": "condo", "rent": 2400})


def test_a_file_that_cannot_be_read_is_kept_when_the_form_replaces_it(empty, web):
    write(empty, "price = [[")
    Tab(web).save(rent="2400")
    assert (profile().rent, (empty.settings.buyers / "default.toml.1.bak").read_text()) == (2400, "price = [[")


def test_a_value_over_several_lines_is_refused_and_not_mangled(empty, web):
    path = write(empty, 'name = """Ann\nand Bo"""\n')
    Home.from_env().enrol()
    before = path.read_bytes()
    assert (Tab(web).save(name="Ann").page.status_code, path.read_bytes()) == (422, before)


@given(st.dictionaries(st.sampled_from(["name", "price", "rent", "heat"]), st.none() | st.integers(0, 9) | st.text()))
def test_an_edit_changes_the_keys_it_names_and_no_others(changes):
    before = {"name": "a # b", "price": 1, "cash": 2}
    text = with_changes('# heat =  # a note\nname = "a # b"  # who\nprice = 1\ncash = 2', changes)
    assert parse_toml(text.encode(), "it") == {k: v for k, v in (before | changes).items() if v is not None}
    assert ("# who" in text, "# a note" in text) == (True, True)


@pytest.mark.parametrize("name", [*AWKWARD_NAMES, "../up", "李明", "Zoë & Bo"])
def test_a_buyer_of_any_name_is_added_beside_the_first(empty, web, name):
    page = web.post("/buyers", data={"name": name})
    assert (page.url.path, Tab(web, page).fields["name"]) == ("/numbers", name)
    assert sorted(file.label for file in Home.from_env().roster()) == sorted([name, "You"])
    assert (name in web.text("/buyers"), web.post("/buyers", data={"name": name}).status_code) == (True, 422)


def test_history_follows_a_rename_and_is_not_inherited(stocked, web, hdis):
    def calls(name):
        return len(web.get(f"/api/regret?buyer={name}").json()["weeks"])

    hdis("init", "--buyer=ann", "--name=Ann")
    Tab(web, web.get("/numbers?buyer=ann")).save(rent="2400", name="Anne Lee")
    stale = Tab(web, web.get("/numbers?buyer=ann"))
    assert "Anne Lee" in web.text("/buyers")
    (stocked.settings.buyers / "ann.toml").rename(stocked.settings.buyers / "lee.toml")
    hdis("init", "--buyer=ann", "--rent=900")
    assert (calls("lee"), calls("ann")) == (1, 0)
    assert json.loads(hdis("decide", "--buyer=ann", "--json").out)["buyer"]["profile"]["rent"] == 900
    assert json.loads(hdis("decide", "--buyer=lee", "--json").out)["buyer"]["id"] == "ann"
    assert (stale.save(income="99k").page.status_code, profile("ann-2").income) == (422, None)


def test_a_name_that_is_typed_reaches_no_id_and_is_not_taken_from_another(empty, web, hdis):
    Tab(web, web.post("/buyers", data={"name": "Marguerite"})).save(rent="2400")
    other = Tab(web, web.post("/buyers", data={"name": "Bo"}))
    refused = other.save(name="marguerite").page
    assert (refused.status_code, "Another buyer has that name" in refused.text) == (422, True)
    assert hdis("init", "--buyer=third", "--name=Bo").code == 2
    assert all(re.fullmatch("default|buyer-[0-9a-f]{8}", file.id) for file in Home.from_env().roster())


def test_saving_on_the_sample_changes_the_sample_alone(empty, web):
    page = Tab(web, web.get("/numbers?sample=1")).save(horizon_years="2").page
    assert ("sample=1" in str(page.url), "Prepare" in text_of(page)) == (True, True)
    assert web.get("/api/decision?sample=1").json()["recorded"]
    assert not (empty.settings.buyers.exists() or empty.settings.ledger_db.exists())
