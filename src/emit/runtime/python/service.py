"""The server's side of the protocol, on FastAPI."""

import asyncio
import contextlib
import hmac
import logging
import os
import re
import socket
import sys
import time
from collections.abc import Awaitable, Callable

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from starlette.requests import ClientDisconnect
from uvicorn.protocols.http.h11_impl import H11Protocol

from .sessions import BaseSession, Sessions
from .wire import Refusal, Wire, is_id

ANOTHER_PROGRAM = "This server runs another program, or another version of it"


def origin_headers(request: Request) -> dict[str, str]:
    """A page may call from this machine, or from the origin that ALLOW_ORIGIN names."""
    origin = request.headers.get("origin")
    if origin is None:
        return {}
    is_local = re.fullmatch(r"http://(127\.0\.0\.1|localhost)(:[0-9]+)?", origin)
    if not is_local and (not origin or origin != os.environ.get("ALLOW_ORIGIN")):
        raise Refusal(403, "Pages of this origin are not let in. See ALLOW_ORIGIN")
    wanted = request.headers.get("access-control-request-headers", "content-type")
    return {
        "Access-Control-Allow-Origin": origin,
        "Access-Control-Allow-Methods": "POST",
        "Access-Control-Allow-Headers": wanted,
    }


async def admitted_body(request: Request, limit: int) -> bytes:
    """Decides all that it can from the head, before it reads a byte of the body."""
    token = os.environ.get("SERVER_TOKEN")
    given = request.headers.get("authorization", "")
    if token and not hmac.compare_digest(given.encode(), f"Bearer {token}".encode()):
        raise Refusal(401, "Send the server's SERVER_TOKEN as a bearer token")
    if "content-length" not in request.headers or "transfer-encoding" in request.headers:
        raise Refusal(411, "Send the body whole, with a Content-Length")
    length = int(request.headers["content-length"])
    if length > limit:
        raise Refusal(413, f"This message has at most {limit} bytes")
    try:
        # A body gets 10 seconds, and one more for each 50 kB.
        return await asyncio.wait_for(request.body(), 10 + length / 50_000)
    except TimeoutError:
        raise Refusal(408, "The body took too long") from None
    except ClientDisconnect:
        raise Refusal(400, "The body did not arrive whole") from None


async def discard_body(request: Request) -> None:
    """Closing on unread bytes resets the connection, and the client would miss its refusal."""
    with contextlib.suppress(TimeoutError, ClientDisconnect):
        async with asyncio.timeout(10):
            async for _ in request.stream():
                pass


def refusal_for(problem: Exception) -> Response:
    if isinstance(problem, Refusal):
        challenge = {"WWW-Authenticate": "Bearer"} if problem.status == 401 else None
        return PlainTextResponse(f"{problem}\n", problem.status, challenge)
    if isinstance(problem, ValueError):
        return PlainTextResponse(f"{problem}\n", 400)
    logging.getLogger(__name__).error("A request has failed", exc_info=problem)
    return PlainTextResponse("The server has failed. Its log says why\n", 500)


def log_request(request: Request, response: Response, seconds: float) -> None:
    """Paths hold ids, so only the kind of route is logged."""
    fields = {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "route": getattr(request.scope.get("route"), "name", "unknown"),
        "status": response.status_code,
        "bytes_in": request.headers.get("content-length", 0),
        "bytes_out": response.headers.get("content-length", 0),
        "ms": round(1000 * seconds),
    }
    sys.stderr.write(" ".join(f"{name}={value}" for name, value in fields.items()) + "\n")


def app_of(wire: Wire, open_session: Callable[[bytes], BaseSession]) -> FastAPI:
    sessions = Sessions(wire, open_session)
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.add_exception_handler(404, lambda *_: refusal_for(Refusal(404, ANOTHER_PROGRAM)))
    app.add_exception_handler(
        405, lambda *_: refusal_for(Refusal(405, "Use POST, or GET for /health"))
    )

    @app.middleware("http")
    async def attend(request: Request, route: Callable[[Request], Awaitable[Response]]) -> Response:
        started = time.monotonic()
        headers = {"Vary": "Origin"}
        try:
            sessions.expire()
            headers |= origin_headers(request)
            # Any path passes, so that a page gets to read why its request is refused.
            is_preflight = request.method == "OPTIONS"
            response = Response(status_code=204) if is_preflight else await route(request)
        except Exception as problem:  # noqa: BLE001 (each gets its status, and a line in the log)
            response = refusal_for(problem)
        if 400 < response.status_code <= 405:
            await discard_body(request)
        response.headers.update(headers)
        log_request(request, response, time.monotonic() - started)
        return response

    async def health() -> Response:
        return PlainTextResponse("ok\n")

    async def keys(request: Request) -> Response:
        body = await admitted_body(request, wire.keys.most_bytes if wire.keys else 0)
        return PlainTextResponse(await run_in_threadpool(sessions.register, body))

    async def evaluate(request: Request) -> Response:
        key_id = request.path_params.get("key_id", "")
        run_id = request.path_params.get("run_id", "")
        stage = request.path_params.get("stage", 0)
        if stage >= len(wire.stages) or (run_id and not is_id(run_id)):
            raise Refusal(404, ANOTHER_PROGRAM)
        body = await admitted_body(request, wire.stages[stage].request.most_bytes)
        answer = await run_in_threadpool(sessions.answer, key_id, run_id, stage, body)
        return Response(answer, media_type=wire.media_type)

    app.get("/health")(health)
    if wire.keys:
        app.post(wire.path + "/keys")(keys)
    for_keys = "/evaluate/{key_id}" if wire.keys else ""
    for_rounds = "/{run_id}/{stage:int}" if len(wire.stages) > 1 else ""
    app.post(wire.path + for_keys + for_rounds)(evaluate)
    return app


class ImpatientProtocol(H11Protocol):
    """Uvicorn waits for a header for ever. This drops a peer that takes more than 10 seconds."""

    idle_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.await_request()

    def on_response_complete(self) -> None:
        self.await_request()
        super().on_response_complete()

    def await_request(self) -> None:
        if self.idle_timer:
            self.idle_timer.cancel()
        self.idle_timer = self.loop.call_later(10, self.drop_if_idle)

    def drop_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()


def listen(app: FastAPI) -> None:
    """Serves where HOST and PORT say, until the process is ended."""
    host = os.environ.get("HOST") or "127.0.0.1"
    port = os.environ.get("PORT") or "8470"
    if not re.fullmatch("[0-9]{1,5}", port) or int(port) > 65535:
        raise ValueError("PORT must be a number from 0 to 65535")
    is_loopback = re.fullmatch(r"localhost|::1|127(\.[0-9]+){3}", host)
    if not is_loopback and not os.environ.get("SERVER_TOKEN"):
        raise ValueError(f"Set SERVER_TOKEN to listen on {host}, which other machines can reach")
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    listener = socket.create_server((host, int(port)), family=family)
    print(f"Listening on http://{shown}:{listener.getsockname()[1]}", flush=True)
    config = uvicorn.Config(app, http=ImpatientProtocol, log_level="warning", access_log=False)
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
