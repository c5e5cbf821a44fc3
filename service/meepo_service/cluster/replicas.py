"""The service as a Ray Serve deployment, with one replica per GPU or, without GPUs, one per node."""

import asyncio
import signal
import sys
import time
from typing import Any

from fastapi import FastAPI
from ray import serve
from ray.serve.context import _get_global_client  # no public function returns the proxy's address

from meepo_service.api.auth import check_anonymous_access
from meepo_service.cluster.connection import ClusterError, NodeResources, connect_to_cluster
from meepo_service.logs import configure_logging
from meepo_service.settings import Settings

DEPLOYMENT_NAME = "meepo"
DRAIN_TIMEOUT_SECONDS = 300  # for a replica to finish its requests at shutdown


def serve_on_cluster(address: str, settings: Settings) -> None:
    """Deploy the replicas on the cluster at `address`, and serve from its head node until SIGINT or SIGTERM."""
    check_anonymous_access(settings)
    with connect_to_cluster(address, settings.device) as nodes:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        _start_proxy(settings.host, settings.port)
        try:
            serve.run(_build_deployment(settings, nodes), name=DEPLOYMENT_NAME)
            print(f"Listening on http://{settings.host}:{settings.port} of the head node. Ready.", file=sys.stderr)
            while True:
                time.sleep(60)
        except KeyboardInterrupt:
            print("Shutting down after the accepted work.", file=sys.stderr)
        finally:
            serve.delete(DEPLOYMENT_NAME)
            if not serve.status().applications:
                serve.shutdown()  # closes the port


def _start_proxy(host: str, port: int) -> None:
    """Make Ray Serve listen on `host` and `port`. A cluster has one proxy, and `serve.start` keeps an existing one."""
    if client := _get_global_client(raise_if_no_controller_running=False):
        current = client.http_config
        if (current.host, current.port) != (host, port):
            if applications := ", ".join(serve.status().applications):
                raise ClusterError(
                    f"Ray Serve on this cluster already listens on {current.host}:{current.port}, for: {applications}. "
                    "Use that --host and --port, or stop it first with `serve shutdown`."
                )
            serve.shutdown()
    serve.start(proxy_location="HeadOnly", http_options={"host": host, "port": port})


def _build_deployment(settings: Settings, nodes: list[NodeResources]) -> Any:
    replicas_per_node = [int(node.get("GPU", 1)) for node in nodes]
    explicit_settings = settings.model_dump(exclude_unset=True)  # each node computes its own defaults

    def create_replica_app() -> FastAPI:
        from meepo_service.api.app import create_app  # only the replicas need PyTorch

        configure_logging()
        defaults: dict[str, Any] = {"max_memory_bytes": Settings().max_memory_bytes // max(replicas_per_node)}
        return create_app(Settings(**defaults | explicit_settings))

    deployment = serve.deployment(
        name=DEPLOYMENT_NAME,
        num_replicas=sum(replicas_per_node),
        max_replicas_per_node=max(replicas_per_node),
        ray_actor_options={"num_cpus": 0, "num_gpus": int("GPU" in nodes[0])},
        max_ongoing_requests=2 * settings.max_requests,  # so that admission control rejects first, with its reason
        graceful_shutdown_timeout_s=DRAIN_TIMEOUT_SECONDS,
        logging_config={"enable_access_log": False},  # the access log would contain job ids
    )
    return deployment(serve.ingress(create_replica_app)(Replica)).bind()


class Replica:
    app: FastAPI  # set by Ray Serve

    async def check_health(self) -> None:
        """Ray routes no request to a replica until this first returns, and replaces the replica if it raises."""
        engine = self.app.state.engine
        while not engine.is_ready:
            await asyncio.sleep(0.1)
        if engine.has_failed:
            raise RuntimeError("Inference has failed permanently on this replica. See its log for the cause.")
