# From the top of the repository: docker build --file docker/Dockerfile --tag goldsmith .

FROM python:3.11-slim-bookworm AS build
WORKDIR /src
RUN python -m venv /opt/goldsmith
COPY requirements.txt .
RUN /opt/goldsmith/bin/pip install --no-cache-dir --no-deps --requirement requirements.txt
COPY . .
RUN /opt/goldsmith/bin/pip install --no-cache-dir --no-deps . && /opt/goldsmith/bin/pip check

FROM python:3.11-slim-bookworm
# curl is for the health checks.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home goldsmith \
    && install --directory --owner goldsmith --group goldsmith --mode 700 /var/lib/goldsmith
COPY --from=build /opt/goldsmith /opt/goldsmith
ENV PATH=/opt/goldsmith/bin:$PATH GOLDSMITH_HOME=/var/lib/goldsmith PYTHONUNBUFFERED=1
# By number, so that a cluster can see that it is not root.
USER 10001:10001
WORKDIR /home/goldsmith
EXPOSE 8000
CMD ["goldsmith", "serve", "--host", "0.0.0.0"]
