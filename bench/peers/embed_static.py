"""Embeds a JSON list of texts into a file of float32 rows, with model2vec."""

import argparse
import json
import os
import time

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("texts")
parser.add_argument("output")
parser.add_argument("--threads", required=True)
args = parser.parse_args()
os.environ["RAYON_NUM_THREADS"] = args.threads

from model2vec import StaticModel

start = time.perf_counter()
with open(args.texts, encoding="utf-8") as file:
    texts = json.load(file)
StaticModel.from_pretrained(args.model).encode(texts).astype("<f4").tofile(args.output)
print(json.dumps({"seconds": time.perf_counter() - start}))
