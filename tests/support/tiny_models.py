"""Tiny chat models with random weights, saved as transformers saves real ones."""

from pathlib import Path

CHATML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
SPECIAL_TOKENS = ["<|im_start|>", "<|im_end|>", "<think>", "</think>"]
VOCABULARY = len(SPECIAL_TOKENS) + 256
WINDOW = 6

_SHAPE = {
    "vocab_size": VOCABULARY,
    "hidden_size": 40,
    "intermediate_size": 48,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "max_position_embeddings": 2048,
    "bos_token_id": 0,
    "eos_token_id": 1,
    "pad_token_id": 1,
}
_WINDOWS = {
    "sliding_window": WINDOW,
    "layer_types": ["sliding_attention", "full_attention", "sliding_attention"],
}
_GEMMA3 = {
    **_SHAPE,
    **_WINDOWS,
    "query_pre_attn_scalar": 24,
    "rope_parameters": {
        "full_attention": {"rope_type": "linear", "factor": 8.0, "rope_theta": 1e6},
        "sliding_attention": {"rope_type": "default", "rope_theta": 1e4},
    },
}
_LLAMA3_ROPE = {
    "rope_type": "llama3",
    "rope_theta": 5e5,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
_YARN = {
    "rope_type": "yarn",
    "rope_theta": 1e6,
    "factor": 4.0,
    "original_max_position_embeddings": 512,
}
_VISION = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "image_size": 32}

FAST = {
    "llama": {**_SHAPE, "rope_parameters": _LLAMA3_ROPE, "attention_bias": True, "mlp_bias": True},
    "gemma": {**_SHAPE, "num_key_value_heads": 1},
    "gemma2": {
        **_SHAPE,
        **_WINDOWS,
        "query_pre_attn_scalar": 24,
        "attn_logit_softcapping": 1.5,
        "final_logit_softcapping": 3.0,
    },
    "gemma3_text": _GEMMA3,
    "gemma3": {"text_config": _GEMMA3, "vision_config": {**_VISION, "num_attention_heads": 1}},
    "qwen2": {**_SHAPE, **_WINDOWS, "use_sliding_window": True, "num_key_value_heads": 4},
    "qwen3": {**_SHAPE, **_WINDOWS, "use_sliding_window": True, "rope_parameters": _YARN},
}
"""Settings by model type. Between them they use every feature that the fast path handles."""

PLAIN = {
    "gpt2": {"vocab_size": VOCABULARY, "n_embd": 32, "n_layer": 2, "n_head": 2, "eos_token_id": 1},
    "mistral": {**_SHAPE, "sliding_window": WINDOW},
    "mamba": {"vocab_size": VOCABULARY, "hidden_size": 16, "num_hidden_layers": 2},
}


def write_tiny_model(
    folder: Path,
    model_type: str = "llama",
    *,
    template: str | None = CHATML,
    number_type: str = "float32",
    seed: int = 0,
) -> Path:
    """Its tokens are single bytes, so a text has as many tokens as bytes."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(seed)
    config = AutoConfig.for_model(model_type, **(FAST | PLAIN)[model_type])
    model = AutoModelForCausalLM.from_config(config)
    with torch.no_grad():
        # As initialised, norms and biases do nothing and attention is even, which hides mistakes.
        for weights in model.parameters():
            weights.add_(torch.randn_like(weights), alpha=0.2)
    model.to(getattr(torch, number_type)).save_pretrained(folder)
    _tokeniser(template).save_pretrained(folder)
    return folder


def _tokeniser(template):
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast

    tokens = [*SPECIAL_TOKENS, *sorted(pre_tokenizers.ByteLevel.alphabet())]
    tokeniser = Tokenizer(models.BPE({token: number for number, token in enumerate(tokens)}, []))
    tokeniser.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokeniser.decoder = decoders.ByteLevel()
    tokeniser.add_special_tokens(SPECIAL_TOKENS)
    return PreTrainedTokenizerFast(
        tokenizer_object=tokeniser, eos_token="<|im_end|>", chat_template=template
    )
