"""A scripted rubric judge for ScriptedServer: known error rates, never a real model.

    with ScriptedServer(scripted_judge(lambda reply: "dear" in reply)) as server:
        ...  # --judge openai:judge --base-url server.url

The judge's first request grades a fixed sample, to see whether the server gives probabilities.
"""

import re

from offbook.hashing import seed_from
from tests.support.scripted_server import Answer, last_turn, prompt_text

_REPLY = re.compile(r"<reply>\n(.*)\n</reply>")


def judged_reply(body):
    """The reply that a request asks a judge about, on one line. None for any other request."""
    found = _REPLY.search(last_turn(body))
    return found and found[1]


def judged_criteria(body):
    return re.search(r"(?m)^Criteria: (.*)", prompt_text(body))[1]


def answer_for(reply, verdict, *, logprobs=False):
    """`verdict` is pass or fail, a level, {level: probability}, or text to send as it is."""
    if isinstance(verdict, str | Answer):
        return verdict
    if isinstance(verdict, bool):
        verdict = 5 if verdict else 1
    chances = verdict if isinstance(verdict, dict) else {verdict: 1.0}
    level = str(max(chances, key=chances.get))
    before, after = "Score: ", f'\nQuote: "{reply}"'
    rivals = {str(each): chance for each, chance in chances.items()}
    tokens = [(before, {before: 1.0}), (level, rivals), (after, {after: 1.0})]
    return Answer(before + level + after, tokens=tokens if logprobs else None)


def scripted_judge(verdict_on, *, logprobs=False, otherwise=lambda body: "Aye."):
    """`verdict_on` takes the judged reply. `otherwise` answers requests that are not a judge's.

    With `logprobs`, a judgement takes one request; without, five.
    """

    def script(body):
        reply = judged_reply(body)
        if reply is None:
            return otherwise(body)
        return answer_for(reply, verdict_on(reply), logprobs=logprobs)

    return script


def erring(truth_of, rate):
    """Wrong about `rate` of all replies, and always about the same ones."""
    return lambda reply: truth_of(reply) != (seed_from("erring", reply) % 10_000 < rate * 10_000)
