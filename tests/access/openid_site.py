"""A running site that has a loopback OpenID provider, and people who visit it."""

import re
from contextlib import contextmanager

import requests

from tests.access.openid_provider import CLIENT_ID, CLIENT_SECRET
from tests.site import PASSWORD


class Browser(requests.Session):
    def __init__(self, site):
        super().__init__()
        self.trust_env, self.url = False, site.url

    def request(self, method, url, **options):
        return super().request(method, self.url + url.removeprefix(self.url), **options)

    def submit(self, url, **data):
        self.get(url)
        return self.post(url, data={"csrfmiddlewaretoken": self.cookies["csrftoken"], **data})

    @property
    def email(self):
        return self.get("/api/v1/me/").json().get("email")


@contextmanager
def site_with(provider, sites):
    variables = {
        "GOLDSMITH_OIDC_ISSUER": provider.url,
        "GOLDSMITH_OIDC_CLIENT_ID": CLIENT_ID,
        "GOLDSMITH_OIDC_CLIENT_SECRET": CLIENT_SECRET,
        "GOLDSMITH_OIDC_DOMAINS": "staff.example",
        "GOLDSMITH_PROXIES": "127.0.0.1",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }
    with sites() as site:
        site.environment |= variables
        try:
            site.serve()
            site.provider, site.admin = provider, Browser(site)
            site.admin.submit(site.setup_link, name="Amir Admin", email="amir@example.com", password=PASSWORD)
            yield site
        finally:
            provider.stop()


def invitation(site):
    page = site.admin.submit("/p/samples/invitations", role="author", days=1, places=1)
    return re.search(r"/join/[\w-]+", page.text)[0]
