import os
import shutil

import pytest

from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.seam import Choice, Message, Request
from tests.support.tiny_models import CHATML

ASKED = (Message("user", "Is the harbour far from here, keeper?"),)


def opened(folder, **pack):
    return open_model(ModelPack(model=f"hf:{folder}", **pack))


def reference(folder, text, letters):
    """By an uncached pass of transformers."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokeniser = AutoTokenizer.from_pretrained(folder)
    prompt = f"<|im_start|>user\n{ASKED[0].content}<|im_end|>\n<|im_start|>assistant\n{text}"
    with torch.no_grad():
        model = AutoModelForCausalLM.from_pretrained(folder)
        logits = model(torch.tensor([tokeniser.encode(prompt)])).logits[0, -1]
    return logits[tokeniser.convert_tokens_to_ids(letters)].softmax(0).tolist()


@pytest.mark.parametrize("model_type", ["llama", "gemma2", "gpt2"])
def test_options_are_weighed_where_they_part_as_transformers_would(tiny, model_type):
    folder = tiny(model_type)
    n, y = reference(folder, "So: ", ["n", "y"])
    ever, stop = reference(folder, "So: no", ["r", "<|im_end|>"])
    choice = Choice(ASKED, "So: ", ("nor", "yes", "no", "yes"))
    model = opened(folder)
    for _ in ("read", "held"):
        assert model.weigh(choice) == pytest.approx([n * ever, y / 2, n * stop, y / 2], abs=1e-4)


def test_reasoning_that_the_template_opens_is_closed_first(tiny):
    folder = tiny(template=CHATML.replace("assistant\n", "assistant\n<think>"))
    expected = reference(folder, "<think></think>\n\n", ["n", "y"])
    assert opened(folder).weigh(Choice(ASKED, "", ("n", "y"))) == pytest.approx(expected, abs=1e-4)


def test_weighing_changes_no_later_reply(tiny):
    used, fresh = opened(tiny()), opened(tiny())
    used.weigh(Choice(ASKED, "So: ", ("no", "nor", "yes")))
    assert list(used.generate([Request(ASKED, 1, 3)])) == list(
        fresh.generate([Request(ASKED, 1, 3)])
    )


def test_options_past_the_context_get_a_reason(tiny):
    refusal = opened(tiny(), context_tokens=64).weigh(Choice(ASKED, "", ("no", "y" * 40)))
    assert "context of 64" in refusal.problem


def test_a_copy_has_the_same_fingerprint_and_other_weights_do_not(tiny, tmp_path):
    copy = shutil.copytree(tiny(), tmp_path / "copy")
    os.utime(copy / "model.safetensors", (1, 1))
    assert opened(copy).fingerprint() == opened(tiny()).fingerprint()
    assert opened(copy).fingerprint() != opened(tiny(seed=1)).fingerprint()
