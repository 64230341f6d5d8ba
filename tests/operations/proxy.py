"""A person behind an HTTPS proxy, which sends each of their requests to the next of several web processes."""

import json
import socket
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from itertools import cycle
from urllib.parse import urlencode

HOST = "goldsmith.example.com"  # Only ever a header: every connection goes to loopback.
SITE_URL = f"https://{HOST}"


@dataclass
class Answer:
    status: int
    headers: Message
    content: bytes

    @property
    def text(self):
        return self.content.decode()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def ask(port, path, method="GET", body=None, headers=None):
    connection = HTTPConnection("127.0.0.1", port, timeout=180)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())
    finally:
        connection.close()


class Proxied:
    def __init__(self, ports):
        self.ports, self.cookies = cycle(ports), SimpleCookie()

    def send(self, method, link, body=None, content_type="application/json"):
        headers = {"Host": HOST, "X-Forwarded-Proto": "https", "Origin": SITE_URL, "Content-Type": content_type}
        headers["Cookie"] = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        if "csrftoken" in self.cookies:
            headers["X-CSRFToken"] = self.cookies["csrftoken"].value
        answer = ask(next(self.ports), link.removeprefix(SITE_URL), method, body, headers)
        for cookie in answer.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return answer

    def post(self, link, **fields):
        return self.send("POST", link, urlencode(fields), "application/x-www-form-urlencoded")

    def fill_in(self, link, **fields):
        assert self.send("GET", link).status == 200
        answer = self.post(link, **fields)
        assert answer.status == 302, answer.text

    def api(self, method, path, **body):
        answer = self.send(method, f"/api/v1/{path}/", json.dumps(body) if body else None)
        assert answer.status < 300, answer.text
        return json.loads(answer.content) if answer.content else None
