"""Labels pairs on Apache Spark, with `relvec predict` as a pipe stage. Run it with spark-submit."""

import argparse
import os
import shlex

from pyspark import SparkContext, SparkFiles

parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to relvec predict.", allow_abbrev=False)
parser.add_argument("package", help="relvec's tarball, from npm pack")
parser.add_argument("model")
parser.add_argument("pairs", help="TSV with a pair on each line: a file, a folder, a pattern or a list with commas")
parser.add_argument("output", help="a new folder, for TSV with no header")
parser.add_argument("--vectors", help="the model's vector file, unless it uses the built-in vectors")
parser.add_argument("--header", action="store_true", help="the input files start with a header")
parser.add_argument("--partitions", type=int, help="the least number of partitions")
args, options = parser.parse_known_args()

spark = SparkContext(appName="relvec predict")
# On a cluster, shipped files arrive in each executor's working folder.
root = SparkFiles.getRootDirectory() if spark.master.split("[")[0] == "local" else "."


def ship(path):
    spark.addFile(path)
    return os.path.join(root, os.path.basename(path))


spark.addArchive(args.package + "#relvec")
command = ["node", os.path.join(root, "relvec/package/dist/cli.js"), "predict", ship(args.model), "-"]
command += ["--no-header", "--quiet", "--threads", spark.getConf().get("spark.task.cpus", "1"), *options]
if args.vectors:
    command += ["--vectors", ship(args.vectors)]
    context = ".context".join(os.path.splitext(args.vectors))
    if os.path.exists(context):
        ship(context)

lines = spark.textFile(args.pairs, args.partitions)
if args.header:
    header = lines.first()
    lines = lines.filter(lambda line: line != header)

# Without checkCode, a stage that fails would lose its rows in silence.
rows = lines.pipe(shlex.join(command), env={"PATH": os.environ["PATH"]}, checkCode=True)
rows.saveAsTextFile(args.output)
spark.stop()
