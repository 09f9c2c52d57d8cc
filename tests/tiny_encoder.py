"""A random RoBERTa that tunes in seconds, and the shipped recipe scaled down to it."""

import json

import numpy as np
from helpers import ROOT
from safetensors.numpy import save_file
from spacy.util import load_config
from tiny_corpus import story
from tokenizers import ByteLevelBPETokenizer
from tokenizers.processors import RobertaProcessing

WIDTH, LAYERS, POSITIONS = 32, 3, 514
SHAPE = {
    "frozen_layers": 1,
    "depth": LAYERS,
    "rank": 4,
    "window": 30,
    "look_back": 8,
    "look_ahead": 2,
    "word_width": 24,
    "edge_width": 16,
    "mention_width": 32,
    "pair_width": 16,
    "pointer_width": 4,
    "name_width": 16,
    "antecedents": 8,
}


def write_encoder(folder, seed=0):
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = ByteLevelBPETokenizer()
    texts = [story(str(i))[1].text for i in range(20)]
    tokenizer.train_from_iterator(
        texts, 400, special_tokens=["<s>", "<pad>", "</s>"], show_progress=False
    )
    tokenizer.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {
        "model_type": "roberta",
        "hidden_act": "gelu",
        "hidden_size": WIDTH,
        "intermediate_size": 2 * WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 2,
        "max_position_embeddings": POSITIONS,
        "type_vocab_size": 1,
        "vocab_size": tokenizer.get_vocab_size(),
        "pad_token_id": 1,
        "layer_norm_eps": 1e-5,
    }
    (folder / "config.json").write_text(json.dumps(config))
    save_file(_tensors(config["vocab_size"], seed), folder / "model.safetensors", {"format": "pt"})
    return folder


def _tensors(n_pieces, seed):
    normal = np.random.default_rng(seed).normal
    tensors = {
        "embeddings.word_embeddings.weight": normal(0, 1, (n_pieces, WIDTH)),
        "embeddings.position_embeddings.weight": normal(0, 0.2, (POSITIONS, WIDTH)),
        "embeddings.token_type_embeddings.weight": normal(0, 0.2, (1, WIDTH)),
    }
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{i}" for i in range(LAYERS)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        square = ["self.query", "self.key", "self.value", "output.dense"]
        shapes = {f"attention.{name}": (WIDTH, WIDTH) for name in square}
        shapes |= {"intermediate.dense": (2 * WIDTH, WIDTH), "output.dense": (WIDTH, 2 * WIDTH)}
        for name, shape in shapes.items():
            tensors[f"{layer}.{name}.weight"] = normal(0, 0.12, shape)
            tensors[f"{layer}.{name}.bias"] = normal(0, 0.1, shape[0])
    for name in norms:
        tensors[f"{name}.LayerNorm.weight"] = normal(1, 0.1, WIDTH)
        tensors[f"{name}.LayerNorm.bias"] = normal(0, 0.1, WIDTH)
    return {f"roberta.{name}": tensor.astype(np.float32) for name, tensor in tensors.items()}


def write_recipe(project, model="teacher"):
    """Put a tiny encoder into a project's folder, and make one of its recipes use that."""
    config = load_config(ROOT / f"configs/{model}.cfg")
    config["shape"].update(SHAPE, encoder=str(write_encoder(project / "encoder")))
    config["tuning"]["pieces_per_step"] = 30
    if model == "balanced":
        config["shape"].update(frozen_layers=0, depth=2, rank=None, attention_from=2)
        config["stages"]["1-taught"]["rounds"] = 2
        for texts in config["taught"].values():
            texts["words"] = 300
    for stage in config["stages"].values():
        stage["head_rate"] *= 8
    (project / "configs").mkdir(exist_ok=True)
    config.to_disk(project / f"configs/{model}.cfg")
    return project / f"configs/{model}.cfg"
