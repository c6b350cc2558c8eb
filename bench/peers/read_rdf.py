"""Reads RDF/XML with rdflib. The time leaves out Python's start-up and imports."""

import json
import resource
import sys
import time

import rdflib

start, cpu = time.perf_counter(), time.process_time()
graph = rdflib.Graph().parse(sys.argv[1], format="xml")
seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
parents = sum(isinstance(parent, rdflib.URIRef) for parent in graph.objects(None, rdflib.RDFS.subClassOf))
fillers = sum(1 for _ in graph.objects(None, rdflib.OWL.someValuesFrom))
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
print(json.dumps({"seconds": seconds, "cpu": cpu, "megabytes": megabytes, "edges": parents + fillers}))
