# docker build -f deploy/Dockerfile -t threadpost .
ARG BASE_IMAGE=python:3.13-slim

FROM ${BASE_IMAGE} AS libraries
ENV PATH=/opt/threadpost/bin:$PATH PYTHONUNBUFFERED=1 THREADPOST_DATA_DIR=/data
COPY requirements.txt /opt/
RUN python3 -m venv /opt/threadpost \
 && pip install --no-cache-dir --requirement /opt/requirements.txt \
 && useradd --uid 10001 --user-group threadpost \
 && install -d -o threadpost -g threadpost /data

FROM libraries AS built
COPY deploy/requirements.txt /source/
RUN pip install --no-cache-dir --constraint /source/requirements.txt hatchling
COPY pyproject.toml README.md /source/
COPY server /source/server
COPY worker /source/worker
COPY cli /source/cli
RUN pip install --no-cache-dir --no-deps --no-build-isolation --prefix /built /source

FROM libraries AS product
COPY --from=built /built /opt/threadpost
USER 10001:10001
ENTRYPOINT ["threadpost"]
CMD ["serve", "--host", "0.0.0.0"]

# The product with the services of compose.yaml. A new volume takes its owner from these folders.
FROM libraries AS stack
COPY deploy/requirements.txt /stack/
RUN pip install --no-cache-dir --requirement /stack/requirements.txt
COPY --from=built /built /opt/threadpost
COPY --chown=10001:10001 deploy /stack/deploy
RUN ln -s /stack/deploy/with-settings /usr/local/bin/ \
 && cd /stack \
 && install -d -o threadpost -g threadpost /control \
    $(python -c 'from deploy.cast import DOMAINS; print(*(f"/homes/{d.nickname}" for d in DOMAINS))')
USER 10001:10001
WORKDIR /stack

# Last, so that a build with no --target gives the product alone.
FROM product
