"""A Hugging Face Llama folder as a GGUF file, so that llama.cpp can serve the same weights."""

import json
from pathlib import Path

import gguf
import numpy as np
from safetensors.torch import load_file

FILE_TYPES = {"f32": gguf.LlamaFileType.ALL_F32, "q8_0": gguf.LlamaFileType.MOSTLY_Q8_0}
TINY_WIDTH = 32


def write_gguf(model_folder: Path, out: Path, quantisation: str = "q8_0") -> Path:
    """For Llama models with SmolLM's byte-level tokeniser and no rope scaling."""
    config = _read(model_folder / "config.json")
    writer = gguf.GGUFWriter(out, "llama")
    writer.add_name(out.stem)
    writer.add_file_type(FILE_TYPES[quantisation])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    _add_shape(writer, config)
    _add_tokeniser(writer, model_folder, config)
    _add_weights(writer, model_folder, config, quantisation)
    return _save(writer, out)


def write_tiny_gguf(model_folder: Path, out: Path) -> Path:
    """The folder's tokeniser and template, before one narrow layer of random weights."""
    widths = dict.fromkeys(("hidden_size", "intermediate_size"), TINY_WIDTH)
    ones = dict.fromkeys(("num_hidden_layers", "num_attention_heads", "num_key_value_heads"), 1)
    config = _read(model_folder / "config.json") | widths | ones
    writer = gguf.GGUFWriter(out, "llama")
    _add_shape(writer, config)
    _add_tokeniser(writer, model_folder, config)
    writer.add_tensor("token_embd.weight", _noise(config["vocab_size"], TINY_WIDTH))
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        writer.add_tensor(f"{name}.weight", _noise(TINY_WIDTH))
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        writer.add_tensor(f"blk.0.{name}.weight", _noise(TINY_WIDTH, TINY_WIDTH))
    return _save(writer, out)


def write_tiny_adapter(out: Path) -> Path:
    writer = gguf.GGUFWriter(out, "llama")
    writer.add_type("adapter")
    writer.add_string("adapter.type", "lora")
    writer.add_tensor("blk.0.ffn_up.weight.lora_a", _noise(4, TINY_WIDTH))
    writer.add_tensor("blk.0.ffn_up.weight.lora_b", _noise(TINY_WIDTH, 4))
    return _save(writer, out)


def _noise(*shape):
    return np.random.default_rng(0).normal(0, 0.3, shape).astype(np.float32)


def _save(writer, out):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return out


def _read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def _add_shape(writer, config):
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])


def _add_tokeniser(writer, folder, config):
    tokeniser = _read(folder / "tokenizer.json")
    added = {token["content"]: token["id"] for token in tokeniser["added_tokens"]}
    ids = tokeniser["model"]["vocab"] | added
    tokens = sorted(ids, key=ids.get)
    merges = tokeniser["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in added else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template_file = folder / "chat_template.jinja"
    writer.add_chat_template(
        template_file.read_text(encoding="utf-8")
        if template_file.exists()
        else _read(folder / "tokenizer_config.json")["chat_template"]
    )


def _add_weights(writer, folder, config, quantisation):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for shard in sorted(folder.glob("*.safetensors")):
        for name, tensor in load_file(shard).items():
            weights = tensor.float().numpy()
            if name.endswith("q_proj.weight"):
                weights = _interleave(weights, config["num_attention_heads"])
            elif name.endswith("k_proj.weight"):
                weights = _interleave(weights, config["num_key_value_heads"])
            gguf_name = names.get_name(name, try_suffixes=(".weight",))
            if quantisation == "q8_0" and weights.ndim == 2:
                kind = gguf.GGMLQuantizationType.Q8_0
                writer.add_tensor(gguf_name, gguf.quantize(weights, kind), raw_dtype=kind)
            else:
                writer.add_tensor(gguf_name, weights)


def _interleave(rows, heads):
    """Transformers rotates the two halves of a head together; llama.cpp, neighbouring rows."""
    halves = rows.reshape(heads, 2, -1, rows.shape[-1])
    return np.ascontiguousarray(halves.swapaxes(1, 2).reshape(rows.shape))
