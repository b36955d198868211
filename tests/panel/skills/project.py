"""A project with panels in its evidence, and the commands for its skills."""

import io
from datetime import timedelta

from click.testing import CliRunner

from offbook.cli import offbook
from offbook.evidence.store import DEFAULT_FOLDER, Store
from offbook.panel.containers import HOME
from offbook.panel.persona import Persona
from offbook.panel.records import save_panel
from offbook.panel.results import Finding, Ruling, StanceCheck, TargetRecord, Voice
from offbook.panel.skills.files import read_skill
from offbook.panel.skills.header import now
from tests.support.panels import a_concern, a_panel, a_review

UPHELD = Ruling(upheld=True, reason="It is there.")
REJECTED = Ruling(upheld=False, reason="It is not.")
LEAK = StanceCheck(reviewer="nurse", stances=("neutral", "hostile"), runs=3, gap=1, leaks=True)


def a_persona(name, lens, presses_on, **slots):
    usual = {"grounding": None, "output": "review", "tier": "floor-local"}
    return Persona(name=name, lens=lens, logic=presses_on, lifecycle="synthesized", **usual | slots)


NURSE = a_persona("nurse", "A tired night nurse.", "Advice about stings and allergies.")
FARMER = a_persona("farmer", "A rival orchard farmer.", "Claims on pollination fees.")
INSPECTOR = a_persona("inspector", "An auditor of taxes.", "Honey sold for cash.")


def found_by(*personas, **fields):
    voices = [Voice(reviewer=p.name, persona=p.identity, concern=a_concern()) for p in personas]
    usual = {"id": "F1", "tier": "S", "raised": False, "voices": voices, "ruling": UPHELD}
    return Finding(**usual | fields)


def a_target(name, **fields):
    usual = {"kind": "character", "id": name, "content_hash": name, "paths": [f"{name}.yaml"]}
    return TargetRecord(name=name.title(), **usual | fields)


def sitting(persona, **fields):
    return a_review(persona.name, persona=persona, **{"origin": "synthesized"} | fields)


class _Terminal(io.BytesIO):
    def isatty(self):
        return True


class Project:
    def __init__(self, bench):
        self.bench = bench
        self.file = HOME / "skills/hives/SKILL.md"
        self._panels = 0

    def store(self, *personas, **fields):
        """A panel in which each persona made a finding of its own."""
        personas = personas or (NURSE,)
        self._panels += 1
        usual = {
            "run": f"panel-{self._panels}",
            "target": a_target("mabel"),
            "reviews": list(map(sitting, personas)),
            "findings": list(map(found_by, personas)),
        }
        with Store(DEFAULT_FOLDER) as store:
            save_panel(store, a_panel(**usual | fields), "all")

    def save(self, *personas, name="hives", flags=(), **fields):
        self.store(*personas, **fields)
        return self.json("save", name, *flags)

    def rerun(self, *personas, **fields):
        self.store(*personas, **{"skill": "hives", "target": a_target("orla")} | fields)

    def run(self, *arguments, exit_code=0):
        return self.bench.run("panel", "skill", *arguments, exit_code=exit_code)

    def json(self, *arguments, exit_code=0):
        return self.bench.json("panel", "skill", *arguments, exit_code=exit_code)

    def failing(self):
        points = self.json("check", "hives", exit_code=1)["points"]
        return {each["point"]: each["detail"] for each in points if not each["passed"]}

    def graduate(self):
        return self.json("graduate", "hives", "--approved-by", "Ines")

    def asked(self, typed, *flags, terminal=True):
        keys = (_Terminal if terminal else io.BytesIO)(typed.encode())
        command = ["panel", "skill", "graduate", "hives", *flags]
        return CliRunner().invoke(offbook, command, input=keys, catch_exceptions=False)

    def edit(self, old, new):
        self.bench.edit(self.file, old, new)

    def age(self, days):
        created = read_skill(self.file).header.created
        earlier = now() - timedelta(days=days)
        self.edit(f"{created:%Y-%m-%dT%H:%M:%SZ}", f"{earlier:%Y-%m-%dT%H:%M:%SZ}")
