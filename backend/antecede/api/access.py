"""Who may ask: this machine's own pages and programs, or whoever has the token."""

import hmac
import time

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field
from starlette.types import ASGIApp, Receive, Scope, Send

from antecede.api.dependencies import ConfigDep
from antecede.api.errors import problem
from antecede.config import Config, is_loopback

router = APIRouter(prefix="/session", tags=["access"])

_COOKIE = "antecede_session"
_SESSION_SECONDS = 30 * 86_400
_WITHOUT_DATA = {"/api/health", "/api/session", "/api/docs", "/api/openapi.json"}
_CHALLENGE = {"WWW-Authenticate": "Bearer"}


class Gate:
    """Stands before all routes, so that a new one is guarded without asking."""

    def __init__(self, app: ASGIApp, config: Config) -> None:
        self._app = app
        self._config = config

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        if self._config.token is None and not is_loopback(_without_port(host)):
            # Another site's name that resolves to this machine would count as the same origin.
            return problem(
                403, "This server answers only to localhost. Set ANTECEDE_TOKEN to use other names."
            )
        path = request.scope["path"]
        origin = request.headers.get("origin")
        foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        has_data = path.startswith("/api/") and path not in _WITHOUT_DATA
        site = request.headers.get("sec-fetch-site")
        if foreign or (has_data and site in ("cross-site", "same-site")):
            return problem(403, "Pages on other sites may not use this server.")
        if has_data and not _signed_in(request, self._config):
            return problem(
                401, "Sign in, or send the header 'Authorization: Bearer TOKEN'.", _CHALLENGE
            )
        return None


def _without_port(host: str) -> str:
    name, colon, port = host.rpartition(":")
    return (name if colon and port.isdigit() else host).removeprefix("[").removesuffix("]")


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


def _seal(token: str, expiry: str) -> str:
    """The cookie does not reveal the token, and a new token ends every session."""
    return f"{expiry}.{hmac.new(token.encode(), expiry.encode(), 'sha256').hexdigest()}"


def _signed_in(request: Request, config: Config) -> bool:
    if config.token is None:
        return True
    token = config.token.get_secret_value()
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return _same(bearer.strip(), token)
    cookie = request.cookies.get(_COOKIE, "")
    expiry = cookie.partition(".")[0]
    return _same(cookie, _seal(token, expiry)) and int(expiry) > time.time()


class Credentials(BaseModel):
    token: str


class SessionState(BaseModel):
    token_required: bool
    signed_in: bool = Field(description="Always true where no token is required.")


@router.get("")
def get_session(request: Request, config: ConfigDep) -> SessionState:
    return SessionState(
        token_required=config.token is not None, signed_in=_signed_in(request, config)
    )


@router.post("", status_code=204)
def sign_in(given: Credentials, request: Request, response: Response, config: ConfigDep) -> None:
    """Trade the token for a cookie that lasts 30 days."""
    if config.token is None:
        return
    token = config.token.get_secret_value()
    if not _same(given.token.strip(), token):
        raise HTTPException(401, "That is not this server's token.", _CHALLENGE)
    response.set_cookie(
        _COOKIE,
        _seal(token, str(int(time.time()) + _SESSION_SECONDS)),
        max_age=_SESSION_SECONDS,
        httponly=True,
        samesite="strict",
        secure=request.headers.get("origin", request.url.scheme).startswith("https"),
    )


@router.delete("", status_code=204)
def sign_out(response: Response) -> None:
    response.delete_cookie(_COOKIE, httponly=True, samesite="strict")
