"""The files that are the same in every Harbor task."""

ADDRESS = "http://world:8000"

SETTINGS = f"""\
[agent]
timeout_sec = 1800.0
user = "agent"

[verifier]
timeout_sec = 300.0
user = "root"

[[environment.mcp_servers]]
name = "world"
transport = "streamable-http"
url = "{ADDRESS}/mcp"
"""

AGENT_IMAGE = """\
# The agent's container. Nothing of the task is copied into it. The libraries are for the tests, which come later.
FROM python:3.12-slim
RUN pip install --no-cache-dir {libraries} && useradd --create-home agent
WORKDIR /home/agent
"""

WORLD_IMAGE = """\
FROM python:3.12-slim
RUN pip install --no-cache-dir {libraries}
COPY . /world
CMD ["python3", "/world/runtime.zip", "serve", "/world", "0.0.0.0", "8000"]
"""

COMPOSE = """\
services:
  main:
    depends_on:
      world:
        condition: service_healthy
  world:
    build:
      context: ./world
    healthcheck:
      test: ["CMD", "python3", "-c", "import socket; socket.create_connection(('127.0.0.1', 8000))"]
      interval: 2s
      retries: 30
"""

TEST = f"""\
#!/bin/bash
set -euo pipefail
here=$(dirname "$0")
python3 -I "$here/runtime.zip" grade "$here" "${{WORLD_URL:-{ADDRESS}}}" "${{VERIFIER_LOGS:-/logs/verifier}}"
"""

SOLVE = f"""\
#!/bin/bash
set -euo pipefail
python3 - "$(dirname "$0")/calls.json" "${{WORLD_URL:-{ADDRESS}}}/mcp" <<'PYTHON'
import json, sys
from urllib.request import ProxyHandler, Request, build_opener

for number, call in enumerate(json.load(open(sys.argv[1], encoding="utf-8"))):
    message = {{"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": call}}
    request = Request(sys.argv[2], json.dumps(message).encode(), {{"Content-Type": "application/json"}})
    print(call["name"], build_opener(ProxyHandler({{}})).open(request).read()[:200])
PYTHON
"""

INSTRUCTION = """\
{system}

# How to work

Do the work with the tools of the MCP server `world`, at {address}/mcp. Nobody can answer questions. When you have
finished, or if you must refuse, call `{reply_tool}` with your answer to the user.

# The user's request

{request}
"""
