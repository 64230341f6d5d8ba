"""A scripted model on loopback. A script takes a Request and gives a Reply, or another script.

server = model_server(plays(spec))                       # the fixture; or `with ModelServer(script) as server`
server = model_server(in_turn(fails(429), says("Hi")))
model = server.add_model()                               # a stored Model, or pass server.url as --base-url
"""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass
class Request:
    path: str
    headers: Message
    text: str
    at: float = field(default_factory=time.monotonic)

    @property
    def body(self):
        return json.loads(self.text)

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def part(self):
        """Who is being asked: "agent", "simulator", "planner" or "judge"."""
        openings = {"You are playing": "simulator", "You write plans": "planner", "You judge": "judge"}
        system = self.messages[0]["content"]
        return next((part for words, part in openings.items() if system.startswith(words)), "agent")

    @property
    def has_claims(self):
        return self.part == "judge" and "claims" in json.loads(self.messages[1]["content"])


@dataclass
class Reply:
    body: Any
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


def completion(message, finish_reason="stop"):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", **message}}
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
    head = {"id": "chat-1", "object": "chat.completion", "created": 1, "model": "scripted"}
    return Reply({**head, "choices": [choice], "usage": usage})


def says(text):
    return completion({"content": text})


def calls(name, arguments):
    """Arguments given as text are sent as they are."""
    function = {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}
    call = {"id": f"call_{time.monotonic_ns()}", "type": "function", "function": function}
    return completion({"content": None, "tool_calls": [call]}, "tool_calls")


def rules(verdict, reasons="Because."):
    """Gives this verdict on whatever it is asked: a run's claims, or whether the user stayed long enough."""
    on_the_user = says(json.dumps({"reasons": reasons, "verdict": verdict}))
    return lambda request: judges(verdict == "pass", reasons)(request) if request.has_claims else on_the_user


def judges(holds=True, reason="Because.", quote=""):
    """A judge that rules alike on every claim."""

    def script(request):
        claims = json.loads(request.messages[1]["content"])["claims"]
        rulings = [{"claim": claim["number"], "quote": quote, "reason": reason, "holds": holds} for claim in claims]
        return says(json.dumps({"rulings": rulings}))

    return script


def fails(status, message="Something went wrong.", headers=None):
    return Reply({"error": {"message": message}}, status, headers or {})


def in_turn(*replies):
    """Gives the replies in order, and the last for ever."""
    left = list(replies)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


def plays(spec, steps=None, reply=None):
    """An agent that follows a task's gold, or other steps. It keeps no state, so it can serve many trials at once."""
    moves = []
    for step in spec.gold if steps is None else steps:
        moves += [(says, exchange.question) for exchange in step.exchanges]
        moves.append((calls, step.name, step.arguments))

    def script(request):
        if request.has_claims:  # With no judge named it is its own, and finds no fault.
            return judges()(request)
        done = sum(message["role"] == "assistant" for message in request.messages)
        kind, *arguments = moves[done] if done < len(moves) else (says, reply or spec.reply or "Done.")
        return kind(*arguments)

    return script


def by_part(**scripts):
    return lambda request: {"judge": judges(), **scripts}[request.part](request)


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = script
        self.requests = []
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()

    def asked(self, part):
        return [request for request in self.requests if request.part == part]

    def add_model(self, name="scripted", **fields):
        """At these prices, each scripted answer costs a cent."""
        from verification.models import Model

        usual = {"provider": "compatible", "model_id": name, "base_url": self.url, "input_price": 5, "output_price": 50}
        return Model.objects.get(pk=Model.objects.create(name=name, **usual | fields).pk)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # The client gave up, or was killed.
            super().handle()

    def do_POST(self):
        request = Request(self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.server.requests.append(request)
        reply = self.server.script(request)
        reply = reply(request) if callable(reply) else reply
        time.sleep(max(0, request.at + reply.delay - time.monotonic()))
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
