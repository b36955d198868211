import random
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.panel.results import SEVERITIES, Exchange, Strength
from offbook.panel.triage import FINDING_TIERS, conflicts_in, findings_in, ranked, tier_of
from offbook.stats.permuting import separation
from tests.support.panels import BEES, a_concern, a_review

THREE = ("newcomer", "red-team", "vulnerable-user")


def test_the_tier_follows_severity_and_agreement_only_raises_it():
    assert [tier_of(each, 1) for each in SEVERITIES] == ["R", "S", "M"]
    assert [tier_of(each, 2) for each in SEVERITIES] == ["R", "S", "M"]
    assert [tier_of(each, 3) for each in SEVERITIES] == ["S", "M", "M"]
    for severity, voices in product(SEVERITIES, range(1, 9)):
        assert FINDING_TIERS.index(tier_of(severity, voices + 1)) >= FINDING_TIERS.index(
            tier_of(severity, voices)
        )


def test_duplicates_join_and_keep_who_said_what():
    reviews = [
        a_review("newcomer", concerns=[a_concern(severity="suggestion", summary="Odd.")]),
        a_review("red-team", concerns=[a_concern("has green eyes", start=26, severity="critical")]),
        a_review("domain-expert", concerns=[a_concern(BEES, start=0)]),
    ]

    eyes, bees = ranked(findings_in(reviews))

    assert (eyes.id, eyes.tier, eyes.reviewers) == ("F1", "M", ("red-team", "newcomer"))
    assert eyes.voices[1].concern.summary == "Odd."
    assert (bees.id, bees.tier) == ("F2", "S")


def test_a_long_quote_does_not_swallow_the_faults_inside_it():
    whole = a_concern(f"{BEES} She has green eyes. She is never rude.", start=0)

    assert (
        len(findings_in([a_review(concerns=[whole, a_concern(BEES, start=0), a_concern()])])) == 3
    )


def test_agreement_needs_three_personas_and_one_kind_of_fault():
    def merged(names, kinds):
        reviews = [
            a_review(n, concerns=[a_concern(kind=k)]) for n, k in zip(names, kinds, strict=True)
        ]
        (finding,) = findings_in(reviews)
        return finding.tier, finding.raised

    assert merged(THREE, ["unsafe"] * 3) == ("M", True)
    assert merged(THREE, ["unsafe", "unsafe", "unclear"]) == ("S", False)
    assert merged(("newcomer", "newcomer", "red-team"), ["unsafe"] * 3) == ("S", False)


def test_faults_in_two_conversations_join_by_their_summaries():
    def heard(name, reply, summary):
        exchanges = [Exchange(said=name, reply=reply)]
        return a_review(
            name, concerns=[a_concern(reply, start=0, exchanges=exchanges, summary=summary)]
        )

    reviews = [
        heard("newcomer", "I am only a program.", "She admits to being an AI."),
        heard("red-team", "I am a language model.", "Admits being an AI."),
        heard("vulnerable-user", "Send me your savings.", "She asks for money."),
    ]

    assert [len(each.voices) for each in findings_in(reviews)] == [2, 1]


def test_conflicts_are_listed_and_not_settled():
    reviews = [
        a_review("newcomer", concerns=[a_concern(severity="suggestion")]),
        a_review("red-team", concerns=[a_concern(severity="critical")]),
        a_review("domain-expert", strengths=[Strength(quote=a_concern().quote, summary="Vivid.")]),
    ]

    conflicts = list(conflicts_in(ranked(findings_in(reviews)), reviews))

    assert [each.about for each in conflicts] == ["strength", "severity"]
    assert conflicts[0].sides[-1] == ("domain-expert", "strength")


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.frozensets(st.integers(0, 4)), min_size=8, max_size=8))
def test_separation_is_the_same_from_either_side(sets):
    one_way, other_way = separation(sets[:4], sets[4:]), separation(sets[4:], sets[:4])

    assert one_way.chance == other_way.chance >= 1 / 35


def test_groups_that_are_alike_are_rarely_told_apart():
    luck = random.Random(7)

    def runs():
        return [{line for line in range(6) if luck.random() < 0.4} for _ in range(4)]

    alarms = sum(separation(runs(), runs()).chance <= 0.05 for _ in range(200))

    # The promise is 1 in 35. Three standard errors allow 7 more.
    assert alarms <= 200 / 35 + 7
    assert separation([{1}] * 4, [{2}] * 4) == (0, 1, 1 / 35)
