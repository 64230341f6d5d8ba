"""Every setting. The environment variables read here are described in docs/operators/settings.md."""

import logging
import os
import re
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from goldsmith.home import open_home, secret_key
from goldsmith_runtime.errors import UserError

HOME = open_home()
DEBUG = os.environ.get("GOLDSMITH_DEBUG") == "1"
SECRET_KEY = os.environ.get("GOLDSMITH_SECRET_KEY") or secret_key(HOME)

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "core",
    "core.operations",
    "worlds",
    "authoring",
    "authoring.own_agent",
    "verification",
    "programme",
    "publishing",
    "publishing.job_files",
]
LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

# Where the site is reached

SITE_URL = os.environ.get("GOLDSMITH_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("GOLDSMITH_ALLOWED_HOSTS", "").replace(",", " ").split()
if SITE_URL:
    _site = urlsplit(SITE_URL)
    if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
        raise UserError("GOLDSMITH_URL must look like https://goldsmith.example.com, with no path.")
    ALLOWED_HOSTS.append(_site.hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    # `serve` takes a request as HTTPS unless the proxy says otherwise, so one that says nothing causes no loop.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _site.netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz(/web)?$"]
    _hsts = os.environ.get("GOLDSMITH_HSTS_SECONDS") or str(365 * 24 * 3600)
    if not _hsts.isdecimal():
        raise UserError("GOLDSMITH_HSTS_SECONDS must be a whole number of seconds, or 0 to send no such header.")
    SECURE_HSTS_SECONDS = int(_hsts)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
try:
    TRUSTED_PROXIES = [ip_network(one) for one in os.environ.get("GOLDSMITH_PROXIES", "").replace(",", " ").split()]
except ValueError as error:
    raise UserError(f"GOLDSMITH_PROXIES must list addresses or networks, such as 10.0.0.0/8: {error}.") from None

# Goldsmith's own records

_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "goldsmith.sqlite3"}
if _database_url := os.environ.get("DATABASE_URL"):
    import dj_database_url

    if not _database_url.startswith(("postgres://", "postgresql://")):
        raise UserError("DATABASE_URL must look like postgresql://user:password@host/name. Unset it to use SQLite.")
    try:
        _database = dict(dj_database_url.parse(_database_url, conn_health_checks=True))
    except ValueError:
        # The original error could quote the password.
        raise UserError("DATABASE_URL cannot be read. Percent-encode any punctuation in its password.") from None
    # Or a database host that vanishes would hang every thread for minutes.
    _probing = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3, "tcp_user_timeout": 30_000}
    _database["OPTIONS"] = {"connect_timeout": 10, **_probing, **_database.get("OPTIONS", {})}
else:
    # IMMEDIATE makes a second writer wait its turn, where the default would fail it halfway through.
    _database["OPTIONS"] = {"init_command": "PRAGMA journal_mode=WAL", "transaction_mode": "IMMEDIATE", "timeout": 30}
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Each process's own. The usual 300 entries are fewer than the tasks that a programme has open.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 1_000}}}

# Jobs

JOB_SENDER = "goldsmith.celery.send"
REDIS_URL = os.environ.get("REDIS_URL", "")
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://")):
    raise UserError("REDIS_URL must look like redis://host:6379/0. Unset it to use the embedded broker.")

# Email

SENDS_EMAIL = False
if _email_url := os.environ.get("GOLDSMITH_EMAIL_URL"):
    _ports = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
    try:
        _mail = urlsplit(_email_url)
        EMAIL_HOST, EMAIL_PORT = _mail.hostname, _mail.port or _ports[_mail.scheme]
    except (KeyError, ValueError):  # The original error could quote the password.
        EMAIL_HOST = None
    if not EMAIL_HOST or _mail.scheme not in _ports:
        raise UserError("GOLDSMITH_EMAIL_URL must look like smtp+tls://user:password@host:587. Unset it to send none.")
    if not SITE_URL:
        raise UserError("GOLDSMITH_EMAIL_URL needs GOLDSMITH_URL as well, for the links in an email.")
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_mail.username or ""), unquote(_mail.password or "")
    EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.scheme == "smtp+tls", _mail.scheme == "smtps"
    EMAIL_TIMEOUT = 15
    DEFAULT_FROM_EMAIL = os.environ.get("GOLDSMITH_EMAIL_FROM") or f"Goldsmith <goldsmith@{_site.hostname}>"
    SENDS_EMAIL = True

# Pages

ROOT_URLCONF = "goldsmith.urls"
MIDDLEWARE = [
    "core.operations.middleware.observe",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "core.middleware.content_security_policy",
    "core.repeats.keep_answers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "core.operations.middleware.HostMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "core.middleware.SignInRequiredMiddleware",
    "core.middleware.StorableAddressMiddleware",
    "core.repeats.RepeatsMiddleware",
    "core.middleware.UserErrorMiddleware",
    "core.sharing_sandboxes.SandboxMiddleware",
]
CSRF_FAILURE_VIEW = "core.error_pages.csrf_failure"
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
DATA_UPLOAD_MAX_NUMBER_FILES = 2_000
MAX_REQUEST_BYTES = 512 * 2**20

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [_assets / "templates"],
        "OPTIONS": {
            "environment": "goldsmith.templating.environment",
            "context_processors": ["core.repeats.form_keys"],
        },
    },
    {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True},  # for allauth's messages
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True  # Serves the files where they lie, so there is no collectstatic step.

# Signing in

AUTH_USER_MODEL = "core.User"
AUTHENTICATION_BACKENDS = ["core.accounts.sessions.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
SESSION_COOKIE_NAME = "goldsmith_session"  # Cookies ignore ports, and other sites on localhost use Django's default.
SESSION_COOKIE_AGE = 30 * 24 * 3600
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600
ACCOUNT_ADAPTER = "core.accounts.adapter.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_FORMS = {
    "login": "core.accounts.allauth_forms.SignInForm",
    "change_password": "core.accounts.allauth_forms.ChangePasswordForm",
}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_RATE_LIMITS = False  # allauth counts in one process, where core.limits counts in all.
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None

OIDC_ISSUER = os.environ.get("GOLDSMITH_OIDC_ISSUER", "").rstrip("/")
OIDC_NAME = os.environ.get("GOLDSMITH_OIDC_NAME") or "Single sign-on"
OIDC_DOMAINS = os.environ.get("GOLDSMITH_OIDC_DOMAINS", "").lower().replace(",", " ").split()
if OIDC_ISSUER:
    _issuer, _client_id = urlsplit(OIDC_ISSUER), os.environ.get("GOLDSMITH_OIDC_CLIENT_ID")
    # The provider's answers are believed because of where they come from.
    if _issuer.scheme != "https" and (_issuer.scheme != "http" or _issuer.hostname not in ("localhost", "127.0.0.1")):
        raise UserError("GOLDSMITH_OIDC_ISSUER must look like https://id.example.com.")
    if not _client_id:
        raise UserError("GOLDSMITH_OIDC_ISSUER needs GOLDSMITH_OIDC_CLIENT_ID as well.")
    INSTALLED_APPS += ["allauth.socialaccount", "allauth.socialaccount.providers.openid_connect"]
    SOCIALACCOUNT_ADAPTER = "core.accounts.openid.OpenIdAdapter"
    SOCIALACCOUNT_LOGIN_ON_GET = True
    _provider = {
        "provider_id": "oidc",
        "name": OIDC_NAME,
        "client_id": _client_id,
        "secret": os.environ.get("GOLDSMITH_OIDC_CLIENT_SECRET", ""),
        "settings": {"server_url": OIDC_ISSUER, "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}

# The API. Its libraries are not among the apps, which every command would have to import.

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "goldsmith.api.gate.TokenAuthentication",
        "goldsmith.api.gate.BrowserAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["goldsmith.api.gate.Throttle"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "goldsmith.api.gate.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "goldsmith.api.schema.EndpointSchema",
    "EXCEPTION_HANDLER": "goldsmith.api.errors.as_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Goldsmith",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "POSTPROCESSING_HOOKS": ["goldsmith.api.schema.add_shapes"],
}

# Metrics and logs

METRICS_TOKEN = os.environ.get("GOLDSMITH_METRICS_TOKEN", "")
if METRICS_TOKEN and not re.fullmatch(r"[!-~]{16,}", METRICS_TOKEN):
    raise UserError("GOLDSMITH_METRICS_TOKEN must have 16 or more characters, all ASCII, and no spaces.")

_log_format = os.environ.get("GOLDSMITH_LOG_FORMAT", "").lower() or "text"
if _log_format not in ("text", "json"):
    raise UserError("GOLDSMITH_LOG_FORMAT must be text or json.")
JSON_LOGS = _log_format == "json"
_log_level = os.environ.get("GOLDSMITH_LOG_LEVEL", "").upper() or ("INFO" if JSON_LOGS else "WARNING")
if _log_level not in ("INFO", "WARNING", "ERROR"):
    raise UserError("GOLDSMITH_LOG_LEVEL must be info, warning or error.")


def _is_not_health_check(record: logging.LogRecord) -> bool:
    return not getattr(getattr(record, "request", None), "path", "").startswith("/healthz")


_OURS = "goldsmith", "publishing", "programme", "verification", "authoring", "worlds", "core", "goldsmith_runtime"
logging.captureWarnings(JSON_LOGS)
# With debug off, Django would otherwise report errors by email alone.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text": {"()": "core.logs.TextFormatter"}, "json": {"()": "core.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _log_format}},
    # Libraries never go below warnings, where they tell of the addresses and the payloads that they handle.
    "root": {"handlers": ["stderr"], "level": "ERROR" if _log_level == "ERROR" else "WARNING"},
    "loggers": {
        **{name: {"level": _log_level} for name in _OURS},
        "django": {"handlers": [], "level": "NOTSET"},
        "django.request": {"level": "ERROR", "filters": [_is_not_health_check]},
        "waitress.queue": {"level": "ERROR"},
    },
}
