"""Connect to a Ray cluster, and select the nodes to run on."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import ray

from meepo.errors import MeepoError

NodeResources = dict[str, float]  # such as {"CPU": 8, "GPU": 1}


class ClusterError(MeepoError):
    code = "cluster_error"


@contextmanager
def connect_to_cluster(address: str, device: str) -> Iterator[list[NodeResources]]:
    """Yield the resources of the GPU nodes or, if there are none or `device` is "cpu", the CPUs of every node."""
    if address in ("", "local"):
        raise ClusterError(f"Invalid --ray address {address!r}. Give a running Ray cluster as HOST:PORT, or auto.")
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise ClusterError(f"Cannot connect to a Ray cluster at {address}: {str(error).splitlines()[0]}") from None
    try:
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"] and "CPU" in node["Resources"]]
        if not nodes:
            raise ClusterError(f"The Ray cluster at {address} has no live node with CPUs. Start a worker node.")
        gpu_nodes = [node for node in nodes if "GPU" in node and device != "cpu"]
        yield gpu_nodes or [{"CPU": node["CPU"]} for node in nodes]
    finally:
        ray.shutdown()
