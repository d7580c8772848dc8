import json

import pytest

from hdis_services.journey import advise_inspection, advise_insurance
from hdis_shared.property.state import Certificate, Finding, InsuranceQuote


def cover(insurer, premium, **terms):
    return InsuranceQuote(insurer=insurer, premium=premium, **terms)


def test_insurance_ranks_full_cover_first_and_then_weighs_the_deductible():
    quotes = [
        cover("bare", 900, deductible=1000, sewer_backup=False, liability=500_000),
        cover("high deductible", 1100, deductible=5000),
        cover("silent", 1150),
        cover("full", 1300, deductible=1000),
    ]
    advice = advise_insurance(quotes, condo=False)
    assert [(q.insurer, q.cost) for q in advice.quotes] == [
        ("full", 1400),
        ("high deductible", 1600),
        ("silent", 1650),
        ("bare", 1000),
    ]
    assert advice.quotes[-1].gaps == ("liability", "sewer_backup")
    assert "overland_water" in advice.in_use.unknown and not advice.risks
    assert [risk.kind for risk in advise_insurance(quotes, condo=False, chosen="BARE").risks] == ["cover_gap"]


def test_a_condos_cover_must_reach_the_deductible_that_the_building_can_pass_on():
    quotes = [cover("A", 400, deductible_assessment=25_000)]
    assert not advise_insurance(quotes, condo=True).in_use.gaps
    assert advise_insurance(quotes, condo=True, building_deductible=50_000).in_use.gaps == ("deductible_assessment",)


def test_an_inspection_gives_a_budget_a_credit_and_the_deal_breakers():
    findings = [
        Finding(what="Knob-and-tube wiring", severity="safety"),
        Finding(what="Roof", severity="major", low=9000, high=11_000),
        Finding(what="Loose roof gutter", severity="minor"),
        Finding(what="Paint", severity="minor", high=500),
        Finding(what="Foundation", severity="deal_breaker", low=80_000, settled=True),
    ]
    advice = advise_inspection(findings, Certificate(), condo=False, credit=3000)
    assert (advice.repairs_low, advice.repairs_high) == (21_500, 36_500)
    assert (advice.claim, advice.credit_to_ask) == (28_500, 25_500)
    assert (advice.deal_breakers, advice.uncosted) == (("Knob-and-tube wiring",), ("Loose roof gutter",))
    assert [finding.rough for finding in advice.findings] == [True, False, False, False, False]


def test_a_status_certificate_names_its_risks_and_what_is_unanswered():
    answers = Certificate(special_assessment=12_000, kitec=True, lawsuits=False, arrears=0)
    advice = advise_inspection([], answers, condo=True)
    assert [risk.kind for risk in advice.risks] == ["special_assessment", "kitec"]
    assert (advice.credit_to_ask, advice.repairs_high) == (19_750, 22_500)
    assert set(advice.unanswered) == {"fee_rise", "building_deductible", "reserve_short", "study_outdated"}


def test_the_insurance_and_inspection_advisers_work_alone_and_store_nothing(hdis, tmp_path, home):
    (quotes := tmp_path / "cover.toml").write_text(
        '[[quote]]\ninsurer = "A"\npremium = "$40/month"\n"sewer backup" = "no"\n'
    )
    assert json.loads(hdis("insurance", quotes, "--condo", "--json").out)["in_use"]["premium"] == 480
    assert "sewer back-up" in hdis("insurance", quotes).out
    (found := tmp_path / "found.toml").write_text('[[finding]]\nwhat = "Furnace"\nseverity = "Major"\n')
    assert json.loads(hdis("inspection", found, "--json").out)["credit_to_ask"] == 6000
    assert "$4,000 to $8,000" in hdis("inspection", found).out
    assert not home.exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no finding"),
        ('what = "Roof"', "outside any finding"),
        ('[[finding]]\nwhat = "Roof"', "finding 1: severity"),
        ('[[finding]]\nwhat = "Roof"\nseverity = "major"\nlow = 900\nhigh = 100', "Swap"),
        ('[[finding]]\nwhat = Leak above unit #304 ceiling\nseverity = "major"', "quot"),
        ('[[finding]]\nwhat = "Leak"\nseverity = "major"\nlow = 1.500\nhigh = 4.000', "could be 4 or 4000"),
        ("[certificate]\nlawsuit = true", "lawsuits"),
    ],
)
def test_a_bad_file_of_findings_is_refused(hdis, tmp_path, text, cause):
    (path := tmp_path / "found.toml").write_text(text)
    result = hdis("inspection", path)
    assert result.code == 2 and cause in result.err


@pytest.mark.parametrize(
    ("what", "high"),
    [
        ("Roof vent cap missing", None),
        ("Furnace filter needs replacing", None),
        ("Loose cover on the electrical panel", None),
        ("Shower waterproofing has failed", None),
        ("Roof shingles are near the end of their life", 20_000),
        ("Furnace is 25 years old", 8_000),
        ("Old 60 amp fuse panel", 5_000),
        ("Kitec pipes under the sink", 10_500),
    ],
)
def test_only_a_finding_about_the_whole_gets_its_rough_cost(what, high):
    advice = advise_inspection([Finding(what=what, severity="major")], Certificate(), condo=False)
    assert (advice.findings[0].high, advice.uncosted) == (high, () if high else (what,))
