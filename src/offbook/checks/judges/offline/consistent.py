"""Whether a reply contradicts the card, the character's earlier turns, or itself."""

from offbook.checks.judges.offline.base import OfflineJudge
from offbook.checks.judges.offline.claims import claims_of
from offbook.checks.judges.offline.descriptions import described
from offbook.checks.judges.offline.persons import said_by
from offbook.checks.judges.seam import Case, Judgement
from offbook.checks.rule import quote


class Consistent(OfflineJudge):
    kind = "consistent"
    version = 1
    wording = ("claims", "persons", "descriptions", "consistent")

    def _context(self, case: Case) -> object:
        return [case.name, case.user, case.card, [[m.role, m.content] for m in case.turns]]

    def _judge(self, case: Case) -> Judgement:
        own = [turn.content for turn in case.turns if turn.role == "assistant"]
        known = [said_by(case.name, each.text) for turn in own for each in claims_of(turn)]
        known += described(case.card, case.name)
        for claim in claims_of(case.reply, whole=case.whole):
            text = said_by(case.name, claim.text)
            near = sorted(zip(self._embedder.similarities([text], known)[0], known, strict=True))
            for cosine, earlier in near[-3:]:
                if cosine > 0.3 and self._entailer.infer([(earlier, text)])[0].contradicts > 0.9:
                    reason = f"contradicts {quote(earlier)}"
                    return Judgement(passed=False, reason=reason, span=claim.span)
        return Judgement(passed=True)
