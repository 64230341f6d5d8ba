from allauth.account.auth_backends import AuthenticationBackend


class Backend(AuthenticationBackend):  # type: ignore[misc]
    """allauth's backend, under the path that stored sessions name. Changing the path would sign everyone out."""
