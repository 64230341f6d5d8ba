"""An OpenID provider on loopback, at which whoever `claims` describes is signed in."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT_ID, CLIENT_SECRET = "goldsmith", "a secret that is long enough to sign tokens with"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.claims, self.audience, self.challenges = {}, CLIENT_ID, {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, url = urlsplit(self.path), self.server.url
        if address.path == "/authorize":
            query, code = dict(parse_qsl(address.query)), secrets.token_hex()
            self.server.challenges[code] = query["code_challenge"]
            back = f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"
            self.answer({}, 302, Location=back)
        elif address.path == "/userinfo":
            self.answer(self.server.claims)
        else:
            ends = {"authorization_endpoint": "authorize", "token_endpoint": "token", "userinfo_endpoint": "userinfo"}
            self.answer(
                {"issuer": url, "jwks_uri": f"{url}/keys", **{key: f"{url}/{end}" for key, end in ends.items()}}
            )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=").decode()
        if (form["client_secret"], proof) != (CLIENT_SECRET, self.server.challenges.pop(form["code"], None)):
            self.answer({"error": "invalid_grant"}, 400)
            return
        claims = self.server.claims | {"iss": self.server.url, "aud": self.server.audience, "exp": time.time() + 60}
        self.answer({"access_token": "access", "token_type": "Bearer", "id_token": jwt.encode(claims, CLIENT_SECRET)})

    def answer(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
