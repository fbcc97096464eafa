"""Writes a model for llama.cpp, with its matrices in Q8_0.

    make_model.py smollm2|tiny-llama FILE

llama.cpp's own converter needs PyTorch.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
TINY = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "max_position_embeddings": 256,
    "num_attention_heads": 2,
    "num_hidden_layers": 30,
    "num_key_value_heads": 2,
    "rms_norm_eps": 1e-5,
    "rope_theta": 10000.0,
    "vocab_size": 256,
}

# By the names that Transformers gives them.
Tensors = dict[str, NDArray[np.float32]]


def fetch(file: str) -> Path:
    return Path(hf_hub_download(SMOLLM2, file))


def read_safetensors(file: Path) -> Tensors:
    data = file.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    tensors = {}
    for name, entry in json.loads(data[8:start]).items():
        if name == "__metadata__":
            continue
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} in {file} is {entry['dtype']}, not BF16")
        first, end = entry["data_offsets"]
        halves = np.frombuffer(data, "<u2", (end - first) // 2, start + first)
        tensors[name] = (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])
    return tensors


def random_tensors() -> Tensors:
    width, inner, words = (int(TINY[f"{key}_size"]) for key in ("hidden", "intermediate", "vocab"))
    layer = {f"self_attn.{letter}_proj": [width, width] for letter in "qkvo"} | {
        "mlp.gate_proj": [inner, width],
        "mlp.up_proj": [inner, width],
        "mlp.down_proj": [width, inner],
        "input_layernorm": [width],
        "post_attention_layernorm": [width],
    }
    shapes = {
        "model.embed_tokens": [words, width],
        "model.norm": [width],
        "lm_head": [words, width],
    }
    for index in range(int(TINY["num_hidden_layers"])):
        shapes |= {f"model.layers.{index}.{name}": shape for name, shape in layer.items()}
    generator = np.random.default_rng(1)
    return {
        f"{name}.weight": generator.normal(len(shape) == 1, 0.1, shape).astype(np.float32)
        for name, shape in shapes.items()
    }


def add_tokenizer(writer: Any, config: dict[str, Any]) -> None:
    tokenizer = json.loads(fetch("tokenizer.json").read_text(encoding="utf-8"))
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["id"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types(
        [kinds.CONTROL if index in special else kinds.NORMAL for index in range(len(vocabulary))]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_shape(writer: Any, config: dict[str, Any]) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tensors(writer: Any, config: dict[str, Any], tensors: Tensors) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head = config["hidden_size"] // config["num_attention_heads"]
    kind = gguf.GGMLQuantizationType.Q8_0
    for name, values in tensors.items():
        # Transformers rotates a head's two halves against each other, and llama.cpp neighbours.
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            halves = values.reshape(-1, 2, head // 2, values.shape[1])
            values = halves.swapaxes(1, 2).reshape(values.shape)
        own_name = names.get_name(name, try_suffixes=[".weight"])
        if values.ndim == 1:
            writer.add_tensor(own_name, values)
        else:
            writer.add_tensor(own_name, gguf.quants.quantize(values, kind), raw_dtype=kind)


def main(name: str, file: str) -> None:
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(file, "llama")
    if name == "smollm2":
        config = json.loads(fetch("config.json").read_text(encoding="utf-8"))
        tensors = read_safetensors(fetch("model.safetensors"))
        add_tokenizer(writer, config)
    else:
        config, tensors = TINY, random_tensors()
        writer.add_tokenizer_model("no_vocab")
    add_shape(writer, config)
    add_tensors(writer, config, tensors)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
