"""The GPU check, `python -m meepo.gpu`. It imports only the dependencies of inference."""
