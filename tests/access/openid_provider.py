"""An OpenID provider on loopback, at which whoever `claims` describes is signed in.

As Microsoft Entra ID it follows Microsoft's references of ID token claims, of optional claims and of UserInfo: there is
no `email_verified`, and UserInfo gives a few fixed claims whatever the id token holds.
"""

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
TENANT = "aaaabbbb-0000-cccc-1111-dddd2222eeee"
ENTRA_USERINFO = ("sub", "name", "family_name", "given_name", "picture", "email")


class Provider(ThreadingHTTPServer):
    def __init__(self, *, as_entra=False, tenant=TENANT):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin, self.as_entra = f"http://127.0.0.1:{self.server_port}", as_entra
        self.url = f"{self.origin}/{tenant}/v2.0" if as_entra else self.origin
        self.issuer = f"{self.origin}/{TENANT}/v2.0" if as_entra else self.origin
        self.claims, self.audience, self.challenges = {}, CLIENT_ID, {}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def id_claims(self):
        if not self.as_entra:
            return self.claims
        return {"tid": TENANT, "ver": "2.0"} | {key: one for key, one in self.claims.items() if key != "email_verified"}

    @property
    def userinfo(self):
        return {key: one for key, one in self.claims.items() if key in ENTRA_USERINFO or not self.as_entra}

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, url = urlsplit(self.path), self.server.origin
        if address.path == "/authorize":
            query, code = dict(parse_qsl(address.query)), secrets.token_hex()
            self.server.challenges[code] = query["code_challenge"]
            back = f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"
            self.answer({}, 302, Location=back)
        elif address.path == "/userinfo":
            self.answer(self.server.userinfo)
        else:
            ends = {"authorization_endpoint": "authorize", "token_endpoint": "token", "userinfo_endpoint": "userinfo"}
            issuer = self.server.issuer
            if address.path.startswith(("/common/", "/organizations/")):
                issuer = issuer.replace(TENANT, "{tenantid}")
            self.answer(
                {"issuer": issuer, "jwks_uri": f"{url}/keys", **{key: f"{url}/{end}" for key, end in ends.items()}}
            )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=").decode()
        if (form["client_secret"], proof) != (CLIENT_SECRET, self.server.challenges.pop(form["code"], None)):
            self.answer({"error": "invalid_grant"}, 400)
            return
        claims = self.server.id_claims | {
            "iss": self.server.issuer,
            "aud": self.server.audience,
            "exp": time.time() + 60,
        }
        self.answer({"access_token": "access", "token_type": "Bearer", "id_token": jwt.encode(claims, CLIENT_SECRET)})

    def answer(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
