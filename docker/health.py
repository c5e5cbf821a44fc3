"""Container health check: exit with code 1 unless GET /readyz returns 200."""

import os
import sys
from http.client import HTTPConnection

port = os.environ["MEEPO_PORT"]  # the server ignores a service link's value, tcp://ADDRESS:PORT
connection = HTTPConnection("127.0.0.1", int(port) if port.isdecimal() else 8000, timeout=4)
connection.request("GET", "/readyz")
response = connection.getresponse()
print(response.read().decode())
sys.exit(response.status != 200)
