"""relvec's network for mentions in PyTorch: two halves, on blocks of word vectors and rows for n-grams.

It has no graph features, no calibration and no second network for bare pairs, all of which relvec also fits.
"""

import argparse
from collections import Counter

import numpy as np
import torch
from torch import nn

from common import Clock, read_vectors, unit
from mentions import ngrams_of, parts_of, read_mentions
from scores import classification_scores

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("mentions")
parser.add_argument("--test", required=True)
parser.add_argument("--vectors", required=True)
parser.add_argument("--batch-size", type=int, default=96)
parser.add_argument("--epochs", type=int, default=11)
args = parser.parse_args()
torch.manual_seed(0)
torch.optim.Adam([torch.zeros(1)])  # its first use imports more modules: keep that off the clock

clock = Clock()
train, test, vectors = read_mentions(args.mentions), read_mentions(args.test), read_vectors(args.vectors)
table = unit(unit(vectors.vectors) - unit(vectors.vectors).mean(axis=0))
counts = Counter(ngram for row in train for ngram in set(ngrams_of(row)))
index = {ngram: i + 1 for i, ngram in enumerate(ngram for ngram, count in counts.items() if count > 1)}


def blocks_of(row: dict) -> np.ndarray:
    (before, first, between, second, after), order = parts_of(row)
    terms, near = [first, second][:: -1 if order else 1], [between[:2], between[-2:]][:: -1 if order else 1]
    groups = [between, *terms, terms[0][-1:], terms[1][-1:], *near, before[-2:] + after[:2], before[-12:] + after[:12]]
    sums = np.stack([table[[vectors.key_to_index[word] for word in words if word in vectors]].sum(axis=0) for words in groups])
    return 2 * unit(sums).ravel()


def features_of(rows: list[dict]) -> tuple[torch.Tensor, torch.Tensor]:
    ngrams = [torch.tensor([0, *(index[ngram] for ngram in ngrams_of(row) if ngram in index)]) for row in rows]
    return torch.tensor(np.stack([blocks_of(row) for row in rows])), nn.utils.rnn.pad_sequence(ngrams, batch_first=True)


class Network(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.dense, self.output, self.drop = nn.Linear(inputs, 128), nn.Linear(128, outputs), nn.Dropout(0.375)
        self.sparse = nn.EmbeddingBag(len(index) + 1, outputs, mode="sum", padding_idx=0, sparse=True)
        nn.init.zeros_(self.sparse.weight)

    def forward(self, blocks: torch.Tensor, ngrams: torch.Tensor) -> torch.Tensor:
        values = nn.functional.dropout(torch.ones(ngrams.shape), 0.4, self.training)
        return self.output(self.drop(self.dense(self.drop(blocks)).relu())) + self.sparse(ngrams, per_sample_weights=values)


relations, labels = np.unique([row["relation"] for row in train], return_inverse=True)
(blocks, ngrams), targets = features_of(train), torch.tensor(labels)
clock.lap("features")


def fit() -> Network:
    model = Network(blocks.shape[1], len(relations))
    rates = {
        torch.optim.AdamW([*model.dense.parameters(), *model.output.parameters()], fused=True): 0.003,
        torch.optim.SparseAdam(model.sparse.parameters()): 0.006,
    }
    for epoch in range(args.epochs):
        for optimizer, rate in rates.items():
            optimizer.param_groups[0]["lr"] = rate * min(1, 2 - 2 * epoch / args.epochs)
        for batch in torch.randperm(len(blocks)).split(args.batch_size):
            model.zero_grad()
            nn.functional.cross_entropy(model(blocks[batch], ngrams[batch]), targets[batch]).backward()
            for optimizer in rates:
                optimizer.step()
    return model.eval()


tested = features_of(test)
predicted = relations[(fit()(*tested) + fit()(*tested)).argmax(1).numpy()]
clock.lap("train")
clock.report(scores=classification_scores([row["relation"] for row in test], predicted))
