"""Each two glossary terms in a sentence, by spaCy's sentencizer and PhraseMatcher, with no model loaded."""

import argparse
import gzip
import itertools

import spacy
from spacy.matcher import PhraseMatcher
from spacy.util import filter_spans

from common import Clock

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", help="gzipped text, a paragraph on each line")
parser.add_argument("--glossary", required=True)
parser.add_argument("--output", required=True)
args = parser.parse_args()

clock = Clock()
nlp = spacy.blank("en")
nlp.add_pipe("sentencizer")
matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
with open(args.glossary, encoding="utf-8") as file:
    matcher.add("TERM", list(nlp.tokenizer.pipe(file.read().splitlines())))
clock.lap("glossary")

pairs = 0
with gzip.open(args.corpus, "rt", encoding="utf-8") as corpus, open(args.output, "w", encoding="utf-8") as output:
    for line, doc in enumerate(nlp.pipe(text.rstrip("\n") for text in corpus), 1):
        spans = filter_spans(matcher(doc, as_spans=True))
        for _, group in itertools.groupby(spans, lambda span: span.sent.start):
            group = list(group)
            if len(group) < 2:
                continue
            sentence = group[0].sent
            text, start = sentence.text, sentence.start_char
            terms = [(span.text.lower(), span.start_char - start) for span in group]
            for (head, head_start), (tail, tail_start) in itertools.combinations(terms, 2):
                if head != tail:
                    output.write(f"{head}\t{tail}\t{text}\t{head_start}\t{tail_start}\t{args.corpus}\t{line}\n")
                    pairs += 1
clock.lap("extract")
clock.report(pairs=pairs)
