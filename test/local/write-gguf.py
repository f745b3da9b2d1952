"""Downloads a Llama-shaped model by name and writes it as GGUF, with no torch: write-gguf.py <name> <file>."""
import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # Teaches numpy bfloat16.
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

name, target = sys.argv[1:]
config, tokenizer, chat = (
    json.loads(Path(hf_hub_download(name, f"{file}.json")).read_text("utf8"))
    for file in ("config", "tokenizer", "tokenizer_config")
)
layers, heads, kv_heads = (config[f"num_{key}"] for key in ("hidden_layers", "attention_heads", "key_value_heads"))

writer = gguf.GGUFWriter(f"{target}.part", "llama")
writer.add_block_count(layers)
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(chat["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
for key, tensor in load_file(hf_hub_download(name, "model.safetensors")).items():
    # llama.cpp wants the two rotary halves of each head interleaved.
    if count := {"q_proj": heads, "k_proj": kv_heads}.get(key.split(".")[-2]):
        tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    precision = np.float32 if tensor.ndim == 1 else np.float16
    writer.add_tensor(names.get_name(key, try_suffixes=(".weight",)), tensor.astype(precision))

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
Path(f"{target}.part").replace(target)
