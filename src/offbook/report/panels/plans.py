"""A panel's plan."""

from offbook.panel.planning import PanelPlan


def panel_plan_json(plan: PanelPlan) -> dict[str, object]:
    return {
        "replies": plan.replies,
        "by_model": plan.by_model,
        "tokens": {"prompt": plan.prompt_tokens, "reply": plan.reply_tokens},
        "cost": plan.dollars,
        "reviewers": [
            {"name": each.name, "tier": each.seat.tier, "parts": len(each.parts)}
            for each in plan.cast
        ],
        "further_reviewers": plan.further,
        "uncovered": [each.standpoint for each in plan.uncovered],
        "notices": plan.notices,
    }


def panel_plan_text(plan: PanelPlan) -> str:
    lines = [f"The cast, and then up to {plan.further} more reviewers while findings are new:"]
    width = max((len(each.name) for each in plan.cast), default=0)
    for each in plan.cast:
        seat = each.seat
        notes = ", a stand-in" * seat.stand_in + f", in {len(each.parts):,} parts" * (
            len(each.parts) > 1
        )
        lines.append(f"  {each.name:{width}}  {seat.tier}: {seat.pack.label}{notes}")
    lines += [f"  {each.standpoint} will not be heard: {each.reason}." for each in plan.uncovered]
    lines += ["", f"At most {plan.replies:,} replies, stored ones included."]
    if plan.replies < sum(plan.by_model.values()):
        lines.append("That is the budget. Without it:")
    lines += [f"  {model}: up to {replies:,}" for model, replies in plan.by_model.items()]
    cost = "" if plan.dollars is None else f", or ${plan.dollars:,.2f}"
    lines.append(
        f"Up to about {plan.prompt_tokens:,} tokens of prompts and {plan.reply_tokens:,} of "
        f"replies{cost}. Most replies are far shorter than their limit."
    )
    return "\n".join([*lines, *plan.notices])
