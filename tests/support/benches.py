"""A tiny corpus, and running it on the scripted server."""

from pathlib import Path

HEAD = """\
version: 1
name: harbour
revision: "1"
language: en
origin: Invented for tests.
rules: Play this character.
check:
  max_chars: 80
  no_headings: true
"""

CHARACTER = """\
name: {name}
card: |
  {name} keeps the lighthouse, and calls the user "traveller".
items:
  - id: time
    ask: The ferry left at 23:40, {late} minutes late. Give `late` and `time` as JSON.
    expect: {{late: {late}, time: "23:40"}}
  - id: style
    ask: Greet me.
    judge: [style]
    notes: {name} calls the user "traveller".
    check: {{mentions: [traveller]}}
  - id: dialogue
    turns:
      - ask: My sister is called Ines.
      - ask: Is the harbour far?
        judge: [persona, language]
      - ask: What is my sister called?
        judge: [continuity]
        notes: {name} remembers Ines.
        check: {{contains: [Ines]}}
"""

NAMES = ("Orla", "Bram", "Cass", "Dov", "Eda", "Finn", "Gus", "Hale", "Ivo", "Jem", "Kit", "Lark")


def write_corpus(folder, characters=2):
    """Five replies and two free-text units for each character."""
    folder = Path(folder)
    (folder / "characters").mkdir(parents=True)
    (folder / "corpus.yaml").write_text(HEAD)
    for number, name in enumerate(NAMES[:characters], 1):
        text = CHARACTER.format(name=name, late=5 * number)
        (folder / "characters" / f"{number:02}-{name.lower()}.yaml").write_text(text)
    return folder


def run_bench(workbench, model_name="scripted", *flags, exit_code=0):
    """On the corpus in the workbench's folder `corpus`, which is written if it is not there."""
    corpus = workbench.folder / "corpus"
    if not corpus.exists():
        write_corpus(corpus)
    model = ("--model", f"openai:{model_name}", "--base-url", workbench.server.url)
    return workbench.json("bench", "run", "--corpus", corpus, *model, *flags, exit_code=exit_code)
