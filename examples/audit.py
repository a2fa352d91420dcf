"""Checks every ONNX model under a URL on a Dask cluster, without downloading the weights, and prints a table.

python audit.py s3://bucket/models [SCHEDULER]
"""

from __future__ import annotations

import sys

import fsspec
import pandas
import unknot
from distributed import Client


def audit(url: str) -> dict[str, object]:
    try:
        report = unknot.check(fsspec.open(url), target="onnxruntime")
    except OSError as error:
        return {"model": url, "verdict": "not checked", "why": str(error)}
    why = ", ".join(sorted({finding.code for finding in report.findings if finding.severity == "error"}))
    return {"model": url, "verdict": report.verdict, "why": why}


if __name__ == "__main__":
    storage, folder = fsspec.url_to_fs(sys.argv[1])
    urls = [storage.unstrip_protocol(path) for path in storage.find(folder) if path.endswith(".onnx")]
    with Client(*sys.argv[2:]) as client:
        print(pandas.DataFrame(client.gather(client.map(audit, urls))).to_string(index=False))
