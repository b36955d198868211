"""What a gate would take, and what its budget can show."""

from dataclasses import asdict

from offbook.gate.planning import USUAL_RATE, FloorReach, GatePlan
from offbook.gate.profile import SET_BY_COMMANDS
from offbook.phrases import floor_percent, one_line, percent, points, roughly
from offbook.report.listings.approvals import some_probes


def gate_plan_json(plan: GatePlan) -> dict[str, object]:
    return {
        "profile": {
            k: v
            for k, v in asdict(plan.profile).items()
            if k not in ("usual_budget", *SET_BY_COMMANDS)
        },
        "cells": plan.cells,
        "can_pass": plan.can_pass,
        "detectable_drop": plan.detectable_drop,
        "replies": {
            "least": plan.least_replies,
            "paired": plan.paired_replies,
            "independent": plan.independent_replies,
            "most": plan.most_replies,
        },
        "floors": [
            asdict(floor) | {"confirmable": floor.needs_rate is not None} for floor in plan.floors
        ],
        "advisory": plan.advisory,
        "judged_budget": plan.judged_budget,
        "obstacles": plan.obstacles,
        "notices": plan.notices,
    }


def gate_plan_text(plan: GatePlan) -> str:
    profile = plan.profile
    lines = [
        f"Gate      {profile.name}: a margin of {points(profile.margin)}, "
        f"and up to {profile.budget:,} trials a cell{_judged(plan)}",
        f"Detects   {_detects(plan)}",
        f"Replies   for a harmless edit, about {roughly(plan.paired_replies):,} where seeds pair "
        "the two versions,",
        f"          or {roughly(plan.independent_replies):,} where they do not; "
        f"from {plan.least_replies:,} to {plan.most_replies:,} at the extremes",
    ]
    if plan.obstacles:
        lines.append(f"          It cannot pass: {'; '.join(plan.obstacles)}.")
    elif not plan.can_pass:
        lines.append(f"          It cannot pass: that takes {plan.least_budget:,} trials a cell.")
    lines += (f"Floor     {one_line(floor.probe)}: {_reach(floor)}" for floor in plan.floors)
    if plan.advisory:
        lines.append(f"Advisory  {some_probes(plan.advisory)}: no validated judge")
    lines += (f"Note      {one_line(notice)}" for notice in plan.notices)
    return "\n".join(lines)


def _judged(plan: GatePlan) -> str:
    most = plan.judged_budget or 0
    return f", or {most:,} for a judged one" if most > plan.profile.budget else ""


def _detects(plan: GatePlan) -> str:
    if not plan.least_budget:
        return "nothing: no cell can be tested"
    if plan.detectable_drop is None:
        return "no fall reliably: the budget is too small"
    fallen = percent(max(0, USUAL_RATE - plan.detectable_drop))
    return f"a fall from {percent(USUAL_RATE)} to {fallen} in one cell, 19 times in 20"


def _reach(floor: FloorReach) -> str:
    stated = floor_percent(floor.floor)
    if floor.needs_labels:
        return (
            f"{stated} is beyond what its judge's labels can confirm. Lower it, or label more "
            "replies with `offbook review`."
        )
    if floor.needs_rate is None and floor.judged:
        return f"{stated} is unlikely to be confirmed. Lower it, or add labels or --repeats."
    if floor.needs_rate is None:
        remedy = "Lower it" if floor.floor == 1 else "Lower it, or raise the budget with --repeats"
        return f"{stated} cannot be confirmed, even if every reply passes. {remedy}."
    return f"{stated} is confirmed if the true rate is about {floor.needs_rate:.1%} or more"
