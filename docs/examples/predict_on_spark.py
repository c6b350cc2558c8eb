"""Labels pairs on Apache Spark, with `relvec predict` as a pipe stage. Run it with spark-submit."""

import argparse
import os
import re
import shlex

from pyspark import SparkContext, SparkFiles

parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to relvec predict.", allow_abbrev=False)
parser.add_argument("package", help="relvec's tarball, from npm pack")
parser.add_argument("model")
parser.add_argument("pairs", help="TSV with a pair on each line: a file, a folder, a pattern or a list with commas")
parser.add_argument("output", help="a new folder, for TSV with no header")
parser.add_argument("--vectors", action="append", default=[], help="the model's vector file, unless it is built in")
FILE_OPTIONS = ["--context-vectors", "--vector-words", "--terms"]
for flag in FILE_OPTIONS:
    parser.add_argument(flag, dest=flag, metavar="FILE", help="as for relvec predict")
parser.add_argument("--header", action="store_true", help="the input files start with a header")
parser.add_argument("--partitions", type=int, help="the least number of partitions")
args, options = parser.parse_known_args()

spark = SparkContext(appName="relvec predict")
# On a cluster, shipped files arrive in each executor's working folder.
root = SparkFiles.getRootDirectory() if spark.master.split("[")[0] == "local" else "."


def ship(path):
    spark.addFile(path)
    return os.path.join(root, os.path.basename(path))


def ship_with_words(path):
    """A .npy matrix goes with the word list that relvec finds beside it."""
    stem, is_matrix = re.subn(r"\.npy(\.gz)?$", "", path)
    if is_matrix:
        lists = [stem + end for end in (".vocab", ".vocab.txt", ".words", ".words.txt", ".txt")]
        lists += [os.path.join(os.path.dirname(path), name) for name in ("vocab.txt", "words.txt")]
        words = next(filter(os.path.exists, lists), None)
        if words:
            ship(words)
    return ship(path)


spark.addArchive(args.package + "#relvec")
command = ["node", os.path.join(root, "relvec/package/dist/cli.js"), "predict", ship(args.model), "-"]
command += ["--no-header", "--quiet", "--threads", spark.getConf().get("spark.task.cpus", "1"), *options]
for path in args.vectors:
    command += ["--vectors", ship_with_words(path)]
    context = re.sub(r"(\.[^./]+)?(\.gz)?$", r".context\g<0>", path, count=1)
    if os.path.exists(context):
        ship_with_words(context)
for flag in FILE_OPTIONS:
    if vars(args)[flag]:
        command += [flag, ship_with_words(vars(args)[flag])]

lines = spark.textFile(args.pairs, args.partitions)
if args.header:
    header = lines.first()
    lines = lines.filter(lambda line: line != header)

# Without checkCode, a stage that fails would lose its rows in silence.
rows = lines.pipe(shlex.join(command), env={"PATH": os.environ["PATH"]}, checkCode=True)
rows.saveAsTextFile(args.output)
spark.stop()
