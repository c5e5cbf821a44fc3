"""An open-loop Locust client: it sends each request of a plan at its scheduled time, without waiting for responses.

A closed-loop client would send fewer requests whenever the server is slow, and so under-report the latency.
"""

import json
import os
import time
import zlib
from pathlib import Path

import gevent
from locust import FastHttpUser, task

PLAN_PATH = Path(os.environ["PLAN_PATH"])
BOUNDARY = "meepo-load-test"


class OpenLoopUser(FastHttpUser):
    concurrency, network_timeout = 900, 240.0

    @task
    def run_plan(self) -> None:
        plan = json.loads(PLAN_PATH.read_text())
        self.request_types = {request_type["name"]: request_type for request_type in plan["workload"]}
        self.bodies = {name: _encode_form(request_type) for name, request_type in self.request_types.items()}
        self.samples: list[tuple[str, float, float, int, bool]] = []  # the fields of `trial.RequestSample`
        self.start_time, greenlets = time.perf_counter(), []
        for scheduled_seconds, name in plan["arrivals"]:
            gevent.sleep(max(0, scheduled_seconds - self.get_elapsed_seconds()))
            greenlets.append(gevent.spawn(self.send_request, name, scheduled_seconds))
        gevent.joinall(greenlets)
        PLAN_PATH.with_name("samples.json").write_text(json.dumps(self.samples))
        self.environment.runner.quit()

    def get_elapsed_seconds(self) -> float:
        return time.perf_counter() - self.start_time

    def send_request(self, name: str, scheduled_seconds: float) -> None:
        request_type, headers = self.request_types[name], {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}
        url = "/segment?model={model}&output={output}&keep=none".format(**request_type)
        response = self.client.post(url, data=self.bodies[name], headers=headers, name=name)
        is_correct = response.status_code == 200 and zlib.crc32(response.content) == request_type["checksum"]
        self.samples.append((name, scheduled_seconds, self.get_elapsed_seconds(), response.status_code, is_correct))


def _encode_form(request_type: dict[str, str]) -> bytes:
    """The filename repeats the options, because LitServe does not pass the query string to its workers."""
    header = 'Content-Disposition: form-data; name="file"; filename="{model}.{output}"'.format(**request_type)
    content = Path(request_type["path"]).read_bytes()
    return f"--{BOUNDARY}\r\n{header}\r\n\r\n".encode() + content + f"\r\n--{BOUNDARY}--".encode()
