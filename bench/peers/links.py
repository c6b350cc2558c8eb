"""Link prediction with PyKEEN: ComplEx with inverse triples and 1-to-N training, for as long as it is given.

With --rankings, it trains nothing, and puts the given rankings through PyKEEN's evaluator.
"""

import argparse
import json
import time

import numpy as np
import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import ComplEx
from pykeen.training import LCWATrainingLoop, TrainingCallback
from pykeen.triples import TriplesFactory

from common import Clock, read_table

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("triples")
parser.add_argument("--validation", required=True)
parser.add_argument("--test", required=True)
parser.add_argument("--seconds", type=float, default=60)
parser.add_argument("--rankings", help="JSON: for each test triple, {head, tail}, each a list of [term, score]")
args = parser.parse_args()

clock = Clock()
tables = [read_table(path) for path in (args.triples, args.validation, args.test)]
parts = [np.array([table[name] for name in ("head", "relation", "tail")]).T for table in tables]
whole = TriplesFactory.from_labeled_triples(np.concatenate(parts))
terms, relations = whole.entity_to_id, whole.relation_to_id
train, validation, test = (torch.tensor([[terms[h], relations[r], terms[t]] for h, r, t in part]) for part in parts)
clock.lap("read")
evaluator = RankBasedEvaluator(filtered=True)


def evaluate_rankings(path: str):
    with open(path, encoding="utf-8") as file:
        rankings = json.load(file)
    true = torch.cat([train, validation, test])
    for side, column, other in (("head", 0, 2), ("tail", 2, 0)):
        for triple, ranking in zip(test, rankings):
            scores = torch.full((1, len(terms)), -1e30)
            for term, score in ranking[side]:
                scores[0, terms[term]] = score
            own = scores[:, triple[column], None].clone()
            scores[0, true[(true[:, 1] == triple[1]) & (true[:, other] == triple[other]), column]] = float("nan")
            scores[0, triple[column]] = own
            evaluator.process_scores_(hrt_batch=triple[None], target=side, scores=scores, true_scores=own)
    return evaluator.finalize()


class OutOfTime(Exception):
    pass


def train_and_evaluate(seconds: float):
    factory = TriplesFactory(train, entity_to_id=terms, relation_to_id=relations, create_inverse_triples=True)
    model = ComplEx(
        triples_factory=factory,
        embedding_dim=128,
        loss="crossentropy",
        entity_initializer="xavier_normal",
        relation_initializer="xavier_normal",
        regularizer=None,
        random_seed=1,
    )
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=1e-5)
    deadline = time.perf_counter() + seconds

    class StopInTime(TrainingCallback):
        def post_batch(self, **_) -> None:
            if time.perf_counter() > deadline:
                raise OutOfTime

    loop = LCWATrainingLoop(model=model, triples_factory=factory, optimizer=optimizer)
    try:
        loop.train(factory, num_epochs=10**6, batch_size=512, label_smoothing=0.1, callbacks=StopInTime(), use_tqdm=False)
    except OutOfTime:
        clock.lap("train")
    return evaluator.evaluate(model, test, batch_size=256, additional_filter_triples=[train, validation], use_tqdm=False)


result = evaluate_rankings(args.rankings) if args.rankings else train_and_evaluate(args.seconds)
clock.lap("score")
names = {"mrr": "inverse_harmonic_mean_rank", "hitsAt1": "hits_at_1", "hitsAt3": "hits_at_3", "hitsAt10": "hits_at_10"}
clock.report(scores={key: result.get_metric(f"both.realistic.{name}") for key, name in names.items()})
