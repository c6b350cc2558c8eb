"""The jobs that only look things up: gensim and NumPy."""

import argparse

from common import Clock, read_table, read_vectors, term_rows, unit

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("job", choices=["load", "analogy", "similar"])
parser.add_argument("words", nargs="*")
parser.add_argument("--vectors", required=True)
parser.add_argument("--pairs")
args = parser.parse_args()

clock = Clock()
vectors = read_vectors(args.vectors)
if args.job == "load":
    answer = len(vectors)
elif args.job == "analogy":
    a, b, c = args.words
    answer = vectors.most_similar(positive=[b, c], negative=[a])[0][0]
else:
    pairs = read_table(args.pairs)
    sides = zip((pairs["head"], pairs["tail"]), unit(term_rows(vectors, args.words)))
    answer = float(sum(unit(term_rows(vectors, terms)) @ example for terms, example in sides).max())
clock.lap(args.job)
clock.report(answer=answer)
