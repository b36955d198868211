"""The int8 quantisation: close to the full model, and never mistaken for it."""

from dataclasses import replace

import pytest
import torch

from offbook.errors import ConfigError
from offbook.models import open_model
from offbook.models.engine.hardware import Hardware
from offbook.models.engine.linear import fuse, has_fbgemm
from offbook.models.engine.model import EmbeddedModel
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import Choice, Message, Request
from tests.support.tiny_models import FAST

pytestmark = pytest.mark.skipif(not has_fbgemm(), reason="int8 needs an x86 CPU with AVX2")

BITS = pytest.mark.parametrize("bits", [8, 7])
QUESTION = Choice((Message("user", "Is it raining?"),), "", ("Yes", "No", "Maybe"))


def rounded(layer, bits):
    return fuse(layer, device=torch.device("cpu"), dtype=torch.float32, input_bits=bits)


def error_of(layer, rows, bits):
    """The worst row's, as a share of that row's output."""
    exact = layer(rows)
    return float(((rounded(layer, bits)(rows) - exact).norm(dim=1) / exact.norm(dim=1)).max())


def layer_of(inputs, bias=False):
    torch.manual_seed(0)
    return torch.nn.Linear(inputs, 300, bias=bias).requires_grad_(False)


@BITS
@pytest.mark.parametrize("inputs", [960, 40, 33])
def test_a_product_is_within_rounding_for_small_and_large_tokens_alike(inputs, bits):
    layer = layer_of(inputs, bias=True)
    rows = torch.randn(9, inputs) * torch.logspace(-4, 4, 9)[:, None]
    assert 1e-3 < error_of(layer, rows, bits) < 0.025


@BITS
def test_one_huge_channel_does_not_round_the_others_away(bits):
    layer, rows = layer_of(960), torch.randn(8, 960)
    layer.weight[:, 5], rows[:, 5] = 0, 100
    # With a scale for the token and no turning, the errors are 0.23 and 0.46.
    assert error_of(layer, rows, bits) < 0.1


@BITS
def test_the_largest_sums_do_not_overflow(bits):
    layer = layer_of(128)
    # These turn into rows in which every value is the largest.
    layer.weight.zero_()[:, ::64] = 1
    assert error_of(layer, layer.weight[:2] * torch.tensor([[1.0], [-1.0]]), bits) < 1e-4


@BITS
def test_zeros_give_zeros(bits):
    layer = layer_of(64)
    layer.weight[0] = 0
    output = rounded(layer, bits)(torch.stack([torch.zeros(64), torch.ones(64)]))
    assert not output[0].any()
    assert output[1, 0] == 0
    assert output.isfinite().all()


@pytest.mark.parametrize("model_type", FAST)
def test_every_fast_architecture_gives_nearly_the_full_models_chances(tiny, model_type):
    pack = ModelPack(model=f"hf:{tiny(model_type)}")
    full, eight = (EmbeddedModel(pack, Hardware("cpu", "float32", bits)) for bits in (None, 8))
    assert eight.weigh(QUESTION) != full.weigh(QUESTION)
    assert eight.weigh(QUESTION) == pytest.approx(full.weigh(QUESTION), abs=0.05)


def test_it_is_another_model_and_says_so(tiny):
    pack = ModelPack(model=f"hf:{tiny()}", sampler=Sampler(max_tokens=3))
    full, eight = open_model(pack), open_model(replace(pack, quantisation="int8"))
    kinds = [EmbeddedModel(pack, Hardware("cpu", "float32", bits)) for bits in (None, 7, 8)]
    assert len({model.info.identity for model in kinds}) == 3
    assert eight.fingerprint() != full.fingerprint()
    assert eight.info.details["quantisation"].startswith("int8 weights")
    assert "quantisation" not in full.info.details
    assert ("8 bits" in eight.info.notices[0], full.info.notices) == (True, ())
    [(_, reply)] = eight.generate([Request(QUESTION.messages, 1)])
    assert reply.finish in ("stop", "length")


def test_the_plain_path_is_refused_rather_than_run_in_full(tiny):
    with pytest.raises(ConfigError, match=r"gpt2.*cannot be quantised"):
        open_model(ModelPack(model=f"hf:{tiny('gpt2')}", quantisation="int8"))


def test_another_kind_of_cpu_is_refused(tiny, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    with pytest.raises(ConfigError, match="needs an x86 CPU, and this one is arm64"):
        open_model(ModelPack(model=f"hf:{tiny()}", quantisation="int8"))
