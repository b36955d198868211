"""A plan."""

from dataclasses import asdict

from offbook.run.planning import Plan


def plan_json(plan: Plan) -> dict[str, object]:
    return {
        "model": plan.model,
        "probes": plan.probes,
        "cells": plan.cells,
        "repeats": plan.repeats,
        "replies": plan.replies,
        "stored": plan.stored,
        "history_replies": plan.history_replies,
        "history_stored": plan.history_stored,
        "history_exact": plan.exact_history,
        "not_applicable": [cell._asdict() for cell in plan.not_applicable],
        "control_replies": plan.control_replies,
        "control_arm": {"replies": plan.removal_replies, "stored": plan.removal_stored},
        "tokens": {
            "prompt": plan.prompt_tokens,
            "reply": plan.reply_tokens,
            "exact": plan.exact_tokens,
        },
        "cost": plan.dollars,
        "depths": [asdict(depth) for depth in plan.depths],
        "notices": plan.notices,
    }


def plan_text(plan: Plan) -> str:
    counted = "" if plan.exact_tokens else " (estimated)"
    lines = [
        f"Model     {plan.model}",
        f"Trials    {plan.probes:,} probes in {plan.cells:,} cells, {plan.repeats:,} a cell",
        f"Replies   {plan.replies:,}{_stored(plan.stored)}",
        *_histories(plan),
        *_control_arm(plan),
        f"Tokens    about {plan.prompt_tokens:,} sent{counted}, "
        f"at most {plan.reply_tokens:,} written",
        f"Cost      {_cost(plan)}",
    ]
    if alone := plan.control_replies - plan.removal_replies:
        lines.append(
            f"Controls  up to {alone:,} more replies, on short prompts, for facts that never hold"
        )
    lines += ["", "Depth  Prompt tokens  The card's share"]
    for depth in plan.depths:
        dropped = f"  drops {', '.join(depth.dropped)}" if depth.dropped else ""
        lines.append(
            f"{depth.depth:5}  {depth.prompt_tokens:13,}  {depth.card_share:16.0%}{dropped}"
        )
    notices = [*_not_applicable(plan), *plan.notices]
    return "\n".join([*lines, *(f"\n{notice}" for notice in notices)])


def _stored(replies: int | None) -> str:
    return f", of which {replies:,} are stored already" if replies else ""


def _control_arm(plan: Plan) -> list[str]:
    if not plan.removal_replies:
        return []
    return [
        f"Removals  {plan.removal_replies:,} more replies, each with its probe's line removed"
        f"{_stored(plan.removal_stored)}"
    ]


def _histories(plan: Plan) -> list[str]:
    if not plan.history_replies:
        return []
    count = f"{'' if plan.exact_history else 'about '}{plan.history_replies:,}"
    fewer = "" if plan.exact_history else "; fewer if they run short"
    return [
        f"Histories {count} more replies to write and summarise them"
        f"{_stored(plan.history_stored)}{fewer}"
    ]


def _not_applicable(plan: Plan) -> list[str]:
    places = sorted({(cell.boundary, cell.depth) for cell in plan.not_applicable})
    named = ", ".join(f"{boundary} at depth {depth}" for boundary, depth in places)
    return [f"Not applicable, since the prompt is the ordinary one: {named}."] if places else []


def _cost(plan: Plan) -> str:
    if plan.dollars is not None:
        digits = 4 if 0 < plan.dollars < 0.1 else 2
        return (
            f"${plan.dollars:,.{digits}f} if every reply runs to full length and nothing is cached"
        )
    if plan.model.startswith("hf:"):
        return "only time: the model runs on this machine"
    return "unknown: the model pack has no prices"
