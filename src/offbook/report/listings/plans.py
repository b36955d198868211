"""A plan."""

import textwrap
from dataclasses import asdict

from offbook.phrases import one_line
from offbook.report import apps
from offbook.report.account import logs_json, replayed
from offbook.run.judge_plan import JudgePlan
from offbook.run.planning import Plan
from offbook.run.results import AppConditions, LogConditions


def plan_json(plan: Plan) -> dict[str, object]:
    return {
        "model": plan.model,
        "adapter": apps.app_json(plan.adapter),
        "probes": plan.probes,
        "cells": plan.cells,
        "repeats": plan.repeats,
        "replies": plan.replies,
        "stored": plan.stored,
        "history": plan.history,
        "logs": logs_json(plan.logs),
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
        "judge": plan.judging and _judge_json(plan.judging),
        "depths": [asdict(depth) for depth in plan.depths],
        "notices": plan.notices,
    }


def _judge_json(plan: JudgePlan) -> dict[str, object]:
    ends = ("least", "most")
    return {
        "model": plan.model,
        "replies": plan.replies,
        "calls": dict(zip(ends, plan.calls, strict=True)),
        "cost": plan.dollars and dict(zip(ends, plan.dollars, strict=True)),
    }


def plan_text(plan: Plan) -> str:
    if plan.adapter:
        return _on_an_app(plan, plan.adapter)
    counted = "" if plan.exact_tokens else " (estimated)"
    lines = [
        f"Model     {plan.model}",
        *_trials(plan),
        *_histories(plan),
        *_control_arm(plan),
        f"Tokens    about {plan.prompt_tokens:,} sent{counted}, "
        f"at most {plan.reply_tokens:,} written",
        f"Cost      {_cost(plan)}",
        *(_judge(plan.judging) if plan.judging else ()),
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


def _on_an_app(plan: Plan, app: AppConditions) -> str:
    how = "as real turns in each trial" if app.real_turns else "to write them, once a repeat"
    more = f"Histories {plan.history_replies:,} more replies, {how}{_stored(plan.history_stored)}"
    lines = [
        f"App       {one_line(plan.model)}",
        *_trials(plan),
        *([more] if plan.history_replies else []),
        "Cost      unknown, as are tokens: the app builds its own prompts",
        *(_judge(plan.judging) if plan.judging else ()),
    ]
    notices = filter(None, [apps.why_not_run(plan.not_applicable), *plan.notices])
    return "\n".join([*lines, *(f"\n{one_line(notice)}" for notice in notices)])


def _trials(plan: Plan) -> list[str]:
    return [
        f"Trials    {plan.probes:,} probes in {plan.cells:,} cells, {plan.repeats:,} a cell",
        *(_replayed(plan.logs) if plan.logs else ()),
        f"Replies   {plan.replies:,}{_stored(plan.stored)}",
    ]


def _replayed(logs: LogConditions) -> list[str]:
    return textwrap.wrap(f"History   {replayed(logs)}", 80, subsequent_indent=" " * 10)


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
        f"Histories {count} more replies to {'' if plan.logs else 'write and '}summarise them"
        f"{_stored(plan.history_stored)}{fewer}"
    ]


def _not_applicable(plan: Plan) -> list[str]:
    places = sorted({(cell.boundary, cell.depth) for cell in plan.not_applicable})
    named = ", ".join(f"{boundary} at depth {depth}" for boundary, depth in places)
    return [f"Not applicable, since the prompt is the ordinary one: {named}."] if places else []


def _judge(plan: JudgePlan) -> list[str]:
    if plan.model is None:
        return [
            f"Judge     none, so {plan.replies:,} replies to rubrics will be unscored: add --judge"
        ]
    least, most = plan.calls
    more = f", or {most:,} if it gives no probabilities" if most > least else ""
    cost = _unpriced(plan.model)
    if plan.dollars:
        cost = f"{' or '.join(map(_money, dict.fromkeys(plan.dollars)))} more, at full length"
    return [
        f"Judge     {plan.model}: up to {least:,} calls for rubrics{more}",
        f"Its cost  {cost}",
    ]


def _cost(plan: Plan) -> str:
    if plan.dollars is None:
        return _unpriced(plan.model)
    return f"{_money(plan.dollars)} if every reply runs to full length and nothing is cached"


def _money(dollars: float) -> str:
    return f"${dollars:,.{4 if 0 < dollars < 0.1 else 2}f}"


def _unpriced(model: str) -> str:
    if model.startswith("hf:"):
        return "only time: the model runs on this machine"
    return "unknown: the model pack has no prices"
