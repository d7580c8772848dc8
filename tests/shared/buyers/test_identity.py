import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis.home import Home
from hdis_shared.base.errors import UserError
from hdis_shared.buyers import identity
from tests.release.surface import open_home


@pytest.fixture
def folder(home):
    (home / "buyers").mkdir(parents=True)
    (home / "buyers" / "ann.toml").write_text("rent = 2000  # ours")
    Home.from_env().enrol()
    return home / "buyers"


def ids():
    return {file.name: file.id for file in Home.from_env().roster()}


def test_an_id_survives_a_rename_and_an_edit_and_is_not_handed_on(folder):
    renamed = (folder / "ann.toml").rename(folder / "anne.toml")
    renamed.write_text(renamed.read_text().replace("2000", "2100"))
    (folder / "ann.toml").write_text("rent = 2000")
    assert ids() == {"anne": "ann", "ann": "ann-2"}
    home = Home.from_env()
    assert home.buyer(home.id_of("ann")).profile.rent == 2000
    assert home.buyer(home.id_of("anne")).profile.rent == 2100
    home.enrol()
    assert ids() == {"anne": "ann", "ann": "ann-2"}


def test_a_copy_is_someone_else(folder):
    shutil.copy(folder / "ann.toml", folder / "abe.toml")
    assert ids() == {"abe": "abe", "ann": "ann"}
    Home.from_env().enrol()
    (folder / "ann.toml").unlink()
    assert ids() == {"abe": "abe"}


@pytest.mark.parametrize("command", ["status", "history", "cost --buyer=abe --price=500k --rate=4"])
def test_any_command_notices_a_copy(folder, hdis, command):
    shutil.copy(folder / "ann.toml", folder / "abe.toml")
    hdis(*command.split())
    (folder / "ann.toml").unlink()
    assert ids() == {"abe": "abe"}


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_copy_with_a_mistake_in_it_never_becomes_its_original(folder, hdis, saved_again):
    copy, text = folder / "bo.toml", "income = 222\n" + (folder / "ann.toml").read_text()
    copy.write_text(text)
    assert hdis("decide", "--buyer=bo").code == 2
    (folder / "ann.toml").unlink()
    copy.write_text((text if saved_again else copy.read_text()).replace("222", "122000"))  # an editor has the old mark
    assert ids() == {"bo": "bo"}


def test_two_files_can_swap_names_even_if_the_register_is_lost(folder):
    (folder / "bo.toml").write_text("")
    Home.from_env().enrol()
    for old, new in (("ann", "x"), ("bo", "ann"), ("x", "bo")):
        (folder / f"{old}.toml").rename(folder / f"{new}.toml")
    assert ids() == {"ann": "bo", "bo": "ann"}
    identity.register_path(folder).unlink()
    assert ids() == {"ann": "bo", "bo": "ann"}


def test_the_only_profile_hands_nothing_on_when_it_goes_missing_and_has_it_all_when_it_returns(home, hdis):
    hdis("init", "--rent=900")
    away = (home / "buyers" / "default.toml").rename(home / "away")
    Home.from_env().enrol()
    assert ids() == {"default": "default-2"}
    away.rename(home / "buyers" / "default.toml")
    assert ids() == {"default": "default"}


def test_a_file_written_over_is_the_same_person(folder, hdis):
    (folder / "ann.toml").write_text("rent = 1")
    assert ids() == {"ann": "ann"}
    assert hdis("init", "--buyer=ann", "--rent=900", "--force").code == 0
    assert ids() == {"ann": "ann"}


def test_a_new_profile_with_a_removed_name_starts_afresh(folder, hdis):
    (folder / "ann.toml").unlink()
    assert hdis("init", "--buyer=Ann", "--rent=900").code == 0
    assert ids() == {"Ann": "Ann-2"}


def test_the_first_profile_keeps_the_history_of_having_none(hdis):
    Home.from_env().enrol()
    hdis("init", "--rent=900")
    assert ids() == {"default": "default"}


def test_profiles_of_the_first_release_keep_their_ids_and_their_text(home, hdis):
    open_home(home)
    before = (home / "buyers" / "default.toml").read_text()
    (home / "buyers" / "second.toml").unlink()
    assert ids() == {"default": "default"}
    hdis("init", "--buyer=second", "--rent=900")
    assert ids() == {"default": "default", "second": "second-2"}
    assert (home / "buyers" / "default.toml").read_text() == f"{before}\n{identity.mark('default')}\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_marking_a_file_changes_nothing_in_its_profile(folder, encoding):
    (folder / "zoë.toml").write_bytes('name = "Zoë Côté"\r\nprice = "$650,000"'.encode(encoding))
    home = Home.from_env()
    before = home.buyer("zoë")
    home.enrol()
    (folder / "zoë.toml").rename(folder / "z.toml")
    assert home.buyer("z") == before


def test_a_damaged_register_is_named(folder):
    identity.register_path(folder).write_text("[")
    with pytest.raises(UserError, match=r"buyer-ids\.json"):
        ids()


NAMES = st.sampled_from(["a", "A", "b", "a-2", "a-3", "c"])


@given(st.dictionaries(NAMES, st.none() | NAMES), st.dictionaries(NAMES, st.none() | NAMES))
def test_no_two_files_share_an_id_and_a_retired_id_needs_its_mark(marks, register):
    given_ids = identity.assign(marks, register)
    assert sorted(given_ids) == sorted(marks)
    assert len(set(given_ids.values())) == len(marks)
    assert all(marks[name] == each or register.get(each, name) == name for name, each in given_ids.items())
    assert identity.assign(given_ids, {each: name for name, each in given_ids.items()}) == given_ids
