import json

import pytest
from click.testing import CliRunner

from offbook.cli import offbook
from tests.support.cartridges import write_cartridge
from tests.support.scripted_server import last_turn


def echoing(body):
    if "summary of it" in last_turn(body):
        return f"They have spoken {len(body['messages'])} times."
    return f"Heard: {last_turn(body)}"


@pytest.fixture
def chat(bench):
    """Runs `offbook chat` on the scripted model. Its arguments are the piped lines."""
    bench.server.script = echoing

    def run(*lines, flags="", character="mabel.yaml", exit_code=0, piped=None):
        result = CliRunner().invoke(
            offbook,
            ["chat", character, *bench.model, *flags.split()],
            input=piped or "".join(f"{line}\n" for line in lines),
            catch_exceptions=False,
        )
        assert result.exit_code == exit_code, result.output
        result.said = " ".join(result.stderr.split())
        return json.loads(result.stdout) if "--json" in flags else result

    return run


@pytest.fixture
def keeper(bench):
    return write_cartridge(bench.folder / "keeper")
