"""Embeds a JSON list of texts into a file of float32 rows, with sentence-transformers or plain transformers."""

import argparse
import json
import time

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModel, AutoTokenizer


def mean_of_last_layer(name: str, texts: list[str]) -> np.ndarray:
    """BERT as Antonov and Buscaldi use it, in batches of 32 texts of like length."""
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    order = np.argsort([len(text) for text in texts])
    rows = np.empty((len(texts), model.config.hidden_size), dtype=np.float32)
    for first in range(0, len(texts), 32):
        chosen = order[first : first + 32]
        batch = tokenizer([texts[i] for i in chosen], padding=True, truncation=True, return_tensors="pt")
        mask = batch["attention_mask"].unsqueeze(-1)
        with torch.inference_mode():
            rows[chosen] = ((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy()
    return rows


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("texts")
parser.add_argument("output")
parser.add_argument("--plain", action="store_true", help="use transformers, not sentence-transformers")
parser.add_argument("--threads", type=int, required=True)
args = parser.parse_args()
torch.set_num_threads(args.threads)

start = time.perf_counter()
with open(args.texts, encoding="utf-8") as file:
    texts = json.load(file)
if args.plain:
    vectors = mean_of_last_layer(args.model, texts)
else:
    vectors = SentenceTransformer(args.model, device="cpu").encode(texts)
vectors.astype("<f4").tofile(args.output)
print(json.dumps({"seconds": time.perf_counter() - start}))
