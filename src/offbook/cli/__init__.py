"""The command line. A command imports its work only when it runs, so that help is instant."""

import gc
import signal
import sys
import traceback
from typing import Any

import click

from offbook.cli import (
    ablate,
    approve,
    audit,
    bench,
    calibrate,
    certify,
    chat,
    check,
    convert,
    cost,
    demo,
    diff,
    doctor,
    escape,
    fix,
    forge,
    gate,
    init,
    interrogate,
    manifest,
    mcp,
    memory,
    merge,
    pack,
    panel,
    plan,
    prompt,
    prune,
    pull,
    push,
    regrade,
    replay,
    report,
    review,
    scenarios,
    schema,
    search,
    serve,
    show,
    signals,
    status,
    studio,
    test,
    vet,
)
from offbook.cli.groups import InSections
from offbook.cli.output import INTERRUPTED, explain, warn
from offbook.cli.streams import guard_streams
from offbook.errors import OffbookError, RunError
from offbook.version import __version__


class _Commands(InSections):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (OffbookError, OSError) as error:
            ctx.exit(explain(error))
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)


offbook = _Commands(
    "offbook",
    help="Regression tests for AI characters: which instruction stops holding, and at what depth."
    "\n\nStart with `offbook demo`, then `offbook test YOUR-CARD`.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    sections={
        "Start here": [demo.demo, test.test, studio.studio, gate.gate],
        "Release": [approve.approve, status.status, check.check, diff.diff, manifest.manifest],
        "Improve a character": [
            fix.fix,
            ablate.ablate,
            chat.chat,
            panel.panel,
            interrogate.interrogate,
        ],
        "Write probes": [
            init.init,
            scenarios.scenarios,
            vet.vet,
            review.review,
            calibrate.calibrate,
        ],
        "Learn from production": [
            replay.replay,
            audit.audit,
            escape.escape,
            signals.signal,
            cost.cost,
        ],
        "Runs and evidence": [plan.plan, report.report, regrade.regrade, merge.merge, prune.prune],
        "Cards": [show.show, prompt.prompt, convert.convert, schema.schema],
        "Cartridges": [
            forge.forge,
            certify.certify,
            search.search,
            memory.memory,
            pack.pack,
            push.push,
            pull.pull,
        ],
        "Models and serving": [doctor.doctor, bench.bench, serve.serve, mcp.mcp],
    },
)
click.version_option(__version__, message="offbook %(version)s")(offbook)


def main() -> None:
    # Offbook makes many objects and few cycles, and the default looks for those every 700.
    gc.set_threshold(20_000)
    # A cancelled CI job ends as Ctrl-C does: with the report so far.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    guard_streams()
    try:
        offbook(prog_name="offbook")
    except (OffbookError, OSError) as error:
        sys.exit(explain(error))
    except Exception:
        # Python would exit with 1, which tells CI that the character failed.
        traceback.print_exc()
        warn("This is a fault in Offbook. Stored evidence is intact.")
        sys.exit(RunError.exit_code)
