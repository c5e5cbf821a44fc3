"""SeaweedFS as an S3 server on loopback, with explicit credentials and without telemetry."""

import json
import socket
import subprocess
from contextlib import ExitStack, contextmanager

import httpx

from tests.support.server_requests import wait_until

ACCESS_KEY, SECRET_KEY = "tester", "secret"
PORT_FLAGS = [f"-{role}.port{suffix}" for role in ("s3", "master", "volume", "filer") for suffix in ("", ".grpc")]


@contextmanager
def run_s3_server(directory):
    """Yield the environment variables with which a client uses this server, and no other source of credentials."""
    with ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in PORT_FLAGS]
    credentials = [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]
    identity = {"name": "tester", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
    (directory / "s3.json").write_text(json.dumps({"identities": [identity]}))
    command = ["weed", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
    command += ["-master.peers=none", "-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=0"]
    command += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", *map("{}={}".format, PORT_FLAGS, ports)]
    endpoint = f"http://127.0.0.1:{ports[0]}"
    with (
        (directory / "server.log").open("wb") as log,
        subprocess.Popen(command, cwd=directory, stdout=log, stderr=log) as process,
    ):
        try:
            wait_until(lambda: process.poll() is not None or is_responding(endpoint))
            assert process.poll() is None, (directory / "server.log").read_text()
            yield {
                "AWS_ENDPOINT_URL": endpoint,
                "AWS_ENDPOINT_URL_S3": endpoint,
                "AWS_ACCESS_KEY_ID": ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
                "AWS_DEFAULT_REGION": "us-east-1",
                "AWS_EC2_METADATA_DISABLED": "true",
                "AWS_CONFIG_FILE": str(directory / "absent"),
                "AWS_SHARED_CREDENTIALS_FILE": str(directory / "absent"),
                "no_proxy": "127.0.0.1",
            }
        finally:
            process.kill()


def is_responding(endpoint):
    try:
        return httpx.get(f"{endpoint}/status", trust_env=False).is_success
    except httpx.TransportError:
        return False
