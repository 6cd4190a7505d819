"""Segments and tags a Parquet column `text` on a cluster: spark-submit spark_tag.py IN OUT"""

import sys

from pyspark.sql import SparkSession

import ciyi.spark

texts = SparkSession.builder.getOrCreate().read.parquet(sys.argv[1])
ciyi.spark.tag(ciyi.spark.segment(texts), ciyi.Workspace()).write.parquet(sys.argv[2])
