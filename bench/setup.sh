#!/usr/bin/env bash
# Installs the Python peers with micromamba. Given the folder of data sets, it also writes the large real inputs.
set -euo pipefail
home=${RELVEC_BENCH:-$HOME/.cache/relvec-bench}
mkdir -p "$home"

# OpenBLAS builds: on AMD processors they are over twice as fast as the MKL ones.
[ -x "$home/env/bin/python" ] || micromamba create -y -q -p "$home/env" -c conda-forge \
  python=3.11 "libblas=*=*openblas" "pytorch=*=cpu_generic*" numpy scipy scikit-learn fastcluster gensim rdflib msgpack-python
"$home/env/bin/python" -c "import spacy" 2>/dev/null || "$home/env/bin/python" -m pip install -q spacy
"$home/env/bin/python" -m pip show -q pykeen 2>/dev/null || "$home/env/bin/python" -m pip install -q pykeen

if [ $# -gt 0 ] && [ ! -f "$home/inputs.done" ]; then
  [ -d "$home/spacy" ] || micromamba create -y -q -p "$home/spacy" -c conda-forge --no-deps spacy-model-en_core_web_lg=3.8.0
  "$home/env/bin/python" -B "$(dirname "$0")/peers/make_inputs.py" "$home" "$1"
  touch "$home/inputs.done"
fi
