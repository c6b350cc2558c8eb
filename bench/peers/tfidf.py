"""TF-IDF of a mention's n-grams and a linear SVM, in scikit-learn. With --predict, training is off the clock."""

import argparse
import os

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from common import Clock
from mentions import ngrams_of, read_mentions
from scores import classification_scores

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("mentions")
parser.add_argument("--test")
parser.add_argument("--predict")
args = parser.parse_args()

clock = Clock()
train = read_mentions(args.mentions)
model = make_pipeline(TfidfVectorizer(analyzer=ngrams_of, sublinear_tf=True), LinearSVC())
model.fit(train, [row["relation"] for row in train])
clock.lap("train")
untimed = clock.seconds["train"] if args.predict else 0
if args.predict:
    clock = Clock()
rows = read_mentions(args.predict or args.test)
predicted = model.predict(rows).tolist()
with open(os.devnull, "w", encoding="utf-8") as out:
    out.writelines("\t".join(map(str, [*row.values(), relation])) + "\n" for row, relation in zip(rows, predicted))
clock.lap("predict")
clock.report(untimed=untimed, scores=classification_scores([row["relation"] for row in rows], predicted))
