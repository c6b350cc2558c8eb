"""Labels a file of pairs with scikit-learn's logistic regression, in batches. Training is off the clock."""

import argparse
import os

from sklearn.linear_model import LogisticRegression

from common import Clock, concat, read_table, read_vectors

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("triples")
parser.add_argument("pairs")
parser.add_argument("--vectors", required=True)
args = parser.parse_args()

training = Clock()
train = read_table(args.triples)
model = LogisticRegression(C=1, max_iter=2000).fit(concat(read_vectors(args.vectors), train), train["relation"])
training.lap("train")

clock = Clock()
pairs, vectors, right = read_table(args.pairs), read_vectors(args.vectors), 0
with open(os.devnull, "w") as out:
    for start in range(0, len(pairs["head"]), 10_000):
        batch = {name: column[start : start + 10_000] for name, column in pairs.items()}
        probabilities = model.predict_proba(concat(vectors, batch))
        predicted = model.classes_[probabilities.argmax(axis=1)].tolist()
        rows = zip(batch["head"], batch["tail"], batch["relation"], predicted, probabilities.max(axis=1).tolist())
        out.writelines("%s\t%s\t%s\t%s\t%.4f\n" % row for row in rows)
        right += sum(map(str.__eq__, predicted, batch["relation"]))
clock.lap("predict")
clock.report(untimed=training.seconds["train"], scores={"accuracy": right / len(pairs["head"])})
