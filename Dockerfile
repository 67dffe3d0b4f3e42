# Semantics Lab as a container image. See docs/container.md.

# Any Debian image whose python3 is 3.11, 3.12 or 3.13.
ARG BASE=docker.io/library/debian:trixie-slim
FROM ${BASE}

# Hugging Face Spaces runs every image as user 1000.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 lab \
    && install --directory --owner lab --group lab /app /data /library /venv
USER 1000:1000
WORKDIR /app
ENV HOME=/home/lab \
    LANG=C.UTF-8 \
    PATH=/venv/bin:$PATH \
    VIRTUAL_ENV=/venv

# The libraries come first, so that a change to the app does not install them again.
COPY --chown=1000:1000 pyproject.toml .
RUN python3 -m venv /venv \
    && pip install --no-cache-dir uv \
    && uv pip install --no-cache --compile-bytecode --requirements pyproject.toml

COPY --chown=1000:1000 . .
RUN uv pip install --no-cache --no-deps --editable . \
    && python -m compileall -q . \
    && python -m server.container compile

ENV SEMANTICS_DATA_DIR=/data/work \
    SEMANTICS_DOWNLOAD_DIR=/data/downloads \
    SEMANTICS_LIBRARY=/library
EXPOSE 8501
# Any answer counts: with a class code, the app refuses this request too.
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["curl", "--silent", "--noproxy", "*", "--output", "/dev/null", "http://127.0.0.1:8501/_stcore/health"]
ENTRYPOINT ["python", "-m", "server.container"]
