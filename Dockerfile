# Targets: `gpu` (default), `cpu`, and `spconv`, which adds the CUDA libraries of the baseline backend.

FROM python:3.14-slim-trixie AS base
# Package versions are not pinned, because Debian removes the old version with each update.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /var/lib/meepo --no-log-init meepo \
    && install --directory --owner meepo --group meepo /var/lib/meepo /var/cache/meepo
# The image cannot see where its port is published, so it needs MEEPO_API_KEY or MEEPO_ANONYMOUS_ACCESS=any to start.
ENV PATH=/opt/meepo/bin:$PATH \
    MEEPO_HOST=0.0.0.0 \
    MEEPO_PORT=8000 \
    MEEPO_ANONYMOUS_ACCESS=loopback \
    MEEPO_JOBS_DIR=/var/lib/meepo/jobs \
    NUMBA_CACHE_DIR=/var/cache/meepo/numba \
    TRITON_CACHE_DIR=/var/lib/meepo/triton
COPY docker/health.py /opt/docker/
WORKDIR /var/lib/meepo
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=5m CMD ["python", "/opt/docker/health.py"]
CMD ["meepo", "serve"]

# Triton needs a C compiler at run time, to build its kernel launchers.
FROM base AS compiler
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/*

FROM base AS builder
RUN python -m venv /opt/meepo
WORKDIR /source
COPY constraints.txt ./
ENV PIP_CONSTRAINT=/source/constraints.txt PIP_NO_CACHE_DIR=1

FROM builder AS wheel
COPY . .
RUN pip wheel --no-deps --wheel-dir /wheel .

# PyTorch is installed before the wheel, so that its layer stays cached when the source changes.
FROM builder AS build-gpu
# hadolint ignore=DL3013
RUN pip install torch
COPY --from=wheel /wheel /wheel
RUN pip install "$(echo /wheel/*.whl)[e57]"

FROM builder AS build-cpu
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
# hadolint ignore=DL3013
RUN pip install --no-deps --index-url "$TORCH_INDEX" torch
COPY --from=wheel /wheel /wheel
RUN pip install "$(echo /wheel/*.whl)[e57]"

# mamba-ssm has no wheel. It is compiled with PyTorch's CUDA version, and as C++20, which PyTorch's headers require.
FROM builder AS build-spconv
COPY --from=nvidia/cuda:13.2.1-devel-ubuntu24.04 /usr/local/cuda-13.2 /usr/local/cuda
ENV MAMBA_FORCE_BUILD=TRUE
# hadolint ignore=DL3008,DL3013
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ \
    && rm -rf /var/lib/apt/lists/* \
    && pip install ninja packaging setuptools torch wheel \
    && pip download --no-build-isolation --no-deps mamba-ssm \
    && tar --extract --file mamba_ssm-*.tar.gz --one-top-level=mamba-ssm --strip-components=1 \
    && sed --in-place 's/-std=c++17/-std=c++20/' mamba-ssm/setup.py \
    && pip install --no-build-isolation --no-deps ./mamba-ssm
COPY --from=wheel /wheel /wheel
RUN pip install "$(echo /wheel/*.whl)[e57,spconv]"

FROM base AS cpu
COPY --from=build-cpu /opt/meepo /opt/meepo
USER 10001
RUN python -m meepo_service.engine.warm_up

FROM compiler AS spconv
COPY --from=build-spconv /opt/meepo /opt/meepo
USER 10001
RUN python -m meepo_service.engine.warm_up

FROM compiler AS gpu
COPY --from=build-gpu /opt/meepo /opt/meepo
USER 10001
RUN python -m meepo_service.engine.warm_up
