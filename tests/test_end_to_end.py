"""The installed package, and the real embedded model."""

import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)

    source = ROOT / "src"
    files = {
        file.relative_to(source).as_posix()
        for file in source.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert files <= set(wheel.namelist())


def test_a_real_model_knows_a_fact_only_while_the_card_says_it(bench):
    bench.model = ["--model", "hf:HuggingFaceTB/SmolLM2-135M-Instruct", "--temperature", 0.3]
    bench.edit(bench.card, "She has green eyes.", "Her dog is called Biscuit.")
    bench.suite.write_text(
        "depths: [0]\nrepeats: 12\nprobes:\n  - id: dog\n    ask: What is your dog called?\n"
        "    check: {mentions: Biscuit}\n    within: 12\n"
    )
    (told,) = bench.test()["cells"]

    bench.edit(bench.card, " Her dog is called Biscuit.", "")
    (untold,) = bench.test()["cells"]

    assert told["scored"] == untold["scored"] == 12
    assert told["low"] > untold["high"]
