"""Safetensors of the Llama architecture to GGUF, with no PyTorch."""

import json
from collections.abc import Callable, Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from . import LocalError

Kind = gguf.GGMLQuantizationType
Track = Callable[[Sequence[str]], Iterable[str]]  # walks the tensors' names, as a progress bar does

_BLOCK = 32  # quantized rows come in blocks of this many weights
_LARGE = 1e9  # a model with fewer weights loses too much at four bits
# llama.cpp has each way of splitting text built in, and knows it by a name.
_SPLITTERS = {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}
_USE_GGUF = "Give a GGUF file or a GGUF repository of it instead."


class Shape(BaseModel):
    """What is needed of config.json."""

    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int | None = None
    head_dim: int | None = None
    max_position_embeddings: int
    rms_norm_eps: float
    rope_theta: float = 10_000
    vocab_size: int

    @property
    def key_heads(self) -> int:
        return self.num_key_value_heads or self.num_attention_heads


def check(folder: Path, name: str) -> tuple[Shape, str]:
    """The model's shape and its text splitter. This needs none of the weights, so it can spare their download."""
    try:
        config = _json(folder / "config.json")
        if config.get("model_type") != "llama":
            kind = config.get("model_type", "unknown")
            raise LocalError(f"{name} is a “{kind}” model, and only “llama” ones can be converted. {_USE_GGUF}")
        rope: dict[str, Any] = config.get("rope_parameters") or {}
        if config.get("rope_scaling") or rope.get("rope_type", "default") != "default":
            raise LocalError(f"{name} scales its positions, which cannot be converted here. {_USE_GGUF}")
        splitting: dict[str, Any] = _json(folder / "tokenizer.json").get("pre_tokenizer") or {}
        splitter = _SPLITTERS.get(tuple(step.get("type") for step in splitting.get("pretokenizers", [splitting])))
        if splitter is None:
            raise LocalError(f"{name} has a kind of tokenizer that cannot be converted here. {_USE_GGUF}")
        return Shape.model_validate(config | rope), splitter
    except ValidationError as error:
        raise LocalError(f"The config.json of {name} has no usable {error.errors()[0]['loc'][0]}.") from None
    except (OSError, ValueError, AttributeError) as error:
        raise LocalError(f"{name} needs a readable config.json and tokenizer.json: {error}.") from None


def convert(folder: Path, name: str, target: Path, track: Track = iter) -> None:
    """`target` appears only once it is whole."""
    shape, splitter = check(folder, name)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, "llama")
    try:
        _describe(writer, shape, name)
        _add_vocabulary(writer, folder, shape, splitter)
        _write(writer, _tensors(folder, shape), shape, track)
        writer.close()
        partial.replace(target)
    except (OSError, ValueError, KeyError) as error:
        raise LocalError(f"{name} could not be converted: {error}.") from None
    finally:
        writer.close()
        partial.unlink(missing_ok=True)


def _json(file: Path) -> dict[str, Any]:
    return json.loads(file.read_bytes())


def _describe(writer: gguf.GGUFWriter, shape: Shape, name: str) -> None:
    head = shape.head_dim or shape.hidden_size // shape.num_attention_heads
    writer.add_name(name)
    writer.add_vocab_size(shape.vocab_size)
    writer.add_context_length(shape.max_position_embeddings)
    writer.add_embedding_length(shape.hidden_size)
    writer.add_feed_forward_length(shape.intermediate_size)
    writer.add_block_count(shape.num_hidden_layers)
    writer.add_head_count(shape.num_attention_heads)
    writer.add_head_count_kv(shape.key_heads)
    writer.add_key_length(head)
    writer.add_value_length(head)
    writer.add_rope_dimension_count(head)
    writer.add_rope_freq_base(shape.rope_theta)
    writer.add_layer_norm_rms_eps(shape.rms_norm_eps)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, shape: Shape, splitter: str) -> None:
    tokenizer, kinds = _json(folder / "tokenizer.json"), gguf.TokenType
    known = {number: (text, kinds.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer.get("added_tokens", ()):
        known[added["id"]] = (added["content"], kinds.CONTROL if added["special"] else kinds.USER_DEFINED)
    tokens = [known.get(number, (f"[unused {number}]", kinds.UNUSED)) for number in range(shape.vocab_size)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    special = gguf.SpecialVocab(folder, load_merges=True, n_vocab=shape.vocab_size)
    template = special.chat_template
    if isinstance(template, str) and "<|im_start|>" in template and "tools" not in template:
        special.chat_template = files("rulebard.prompts").joinpath("chatml_tools.jinja").read_text(encoding="utf-8")
    special.add_to_gguf(writer, quiet=True)


def _tensors(folder: Path, shape: Shape) -> dict[str, LocalTensor]:
    """By the names that llama.cpp gives them."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, shape.num_hidden_layers)
    found: dict[str, LocalTensor] = {}
    for file in sorted(folder.glob("model*.safetensors")):
        for theirs, tensor in SafetensorsLocal(file).tensors.items():
            if not theirs.endswith(".inv_freq"):  # llama.cpp works these out
                ours = names.get_name(theirs, try_suffixes=(".weight", ".bias"))
                if ours is None:
                    raise ValueError(f"its tensor {theirs} is no part of a Llama")
                found[ours] = tensor
    if not found:
        raise ValueError("it has no model.safetensors")
    return found


def _write(writer: gguf.GGUFWriter, tensors: dict[str, LocalTensor], shape: Shape, track: Track) -> None:
    """The header is worked out first, so that only one tensor at a time is ever in memory."""
    is_large = sum(int(np.prod(tensor.shape)) for tensor in tensors.values()) > _LARGE
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0 if is_large else gguf.LlamaFileType.MOSTLY_Q8_0)
    kinds: dict[str, Kind] = {}
    for name, tensor in tensors.items():
        if len(tensor.shape) == 1 or tensor.shape[-1] % _BLOCK:
            kinds[name] = Kind.F32
        else:
            kinds[name] = Kind.Q4_0 if is_large and name.startswith("blk.") else Kind.Q8_0
        size = gguf.quant_shape_to_byte_shape(tensor.shape, kinds[name])
        writer.add_tensor_info(name, size, np.dtype(np.uint8), int(np.prod(size)), kinds[name])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for name in track(list(tensors)):
        weights = _floats(tensors[name])
        if ".attn_q." in name or ".attn_k." in name:
            weights = _interleaved(weights, shape.num_attention_heads if ".attn_q." in name else shape.key_heads)
        writer.write_tensor_data(gguf.quantize(weights, kinds[name]))


def _floats(tensor: LocalTensor) -> NDArray[np.float32]:
    if tensor.dtype not in ("BF16", "F16", "F32"):
        raise ValueError(f"its weights are {tensor.dtype}, not floating point")
    return gguf.dequantize(np.asarray(tensor.mmap_bytes()), Kind[tensor.dtype]).reshape(tensor.shape)


def _interleaved(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """The hub's models rotate a head's first half against its second; llama.cpp rotates neighbours."""
    rows = np.arange(len(weights)).reshape(heads, 2, -1).transpose(0, 2, 1)
    return weights[rows.ravel()]
