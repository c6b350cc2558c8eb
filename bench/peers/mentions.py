"""Mentions for the peers: JSON Lines with head, tail, relation, sentence, head_start and tail_start."""

import json
import re

TOKEN = re.compile(r"\w+|[^\w\s]")


def read_mentions(path: str) -> list[dict]:
    with open(path, encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def parts_of(row: dict) -> tuple[list[list[str]], bool]:
    """The tokens before, of the first term, between, of the second and after; and whether the tail is first."""
    head, tail = ((row[f"{side}_start"], row[f"{side}_start"] + len(row[side])) for side in ("head", "tail"))
    bounds = [0, *min(head, tail), *max(head, tail), None]
    text = row["sentence"].lower()
    return [TOKEN.findall(text[start:end]) for start, end in zip(bounds, bounds[1:])], tail < head


def ngrams_of(row: dict) -> list[str]:
    """The words and bigrams between the terms, their distance, their own words, and the word outside each."""
    (before, first, between, second, after), order = parts_of(row)
    marked = ["<", *between, ">"]
    ngrams = [*between, *(f"{order} {word}" for word in between), *(f"{order} {a} {b}" for a, b in zip(marked, marked[1:]))]
    ngrams += [f"distance {order} {min(len(between), 8)}", f"before {before[-1:]}", f"after {after[:1]}"]
    for is_tail, words in ((order, first), (not order, second)):
        ngrams += [*(f"term {is_tail} {word}" for word in words), f"ending {is_tail} {''.join(words)[-3:]}"]
    return ngrams
