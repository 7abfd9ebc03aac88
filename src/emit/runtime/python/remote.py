"""The client's side of the protocol."""

import os
import secrets
import tempfile
from collections.abc import Callable
from http.client import HTTPException
from itertools import accumulate, pairwise
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from .wire import Refusal, Wire, is_id, seconds_in

# Sends the request of a stage, and gives its answer.
Send = Callable[[int, bytes], bytes]


class BaseClient:
    """Holds the keys. The evaluation keys go out with the first request; the secret key never does.

    `keys` is what `save_keys` gave, and `token` the server's SERVER_TOKEN. `headers` go with every
    request, and `timeout` is the seconds for which the server may be silent.
    """

    wire: Wire
    key_id: str | None

    def __init__(
        self,
        url: str = "http://127.0.0.1:8470",
        *,
        keys: bytes | None = None,
        token: str | None = None,
        headers: dict[str, str] | None = None,
        timeout: float = 600,
    ) -> None:
        if urlsplit(url).scheme not in ("http", "https"):
            raise ValueError("The server's address must start with http:// or https://")
        self.url = url.rstrip("/")
        self.headers = {**(headers or {}), "Content-Type": self.wire.media_type}
        if token:
            self.headers["Authorization"] = f"Bearer {token}"
        self.timeout = timeout
        self.key_id, restored = (None, None) if keys is None else unbundle_keys(self.wire, keys)
        self.saved = self.hold_keys(restored)

    def hold_keys(self, restored: list[bytes] | None) -> list[bytes]:
        """Gives the message of evaluation keys, and then each key that stays here."""
        raise NotImplementedError

    def converse(self, send: Send, secret_inputs: dict, public_inputs: dict | None) -> dict:
        raise NotImplementedError

    def run(self, secret_inputs: dict | None = None, public_inputs: dict | None = None) -> dict:
        """Encrypts the inputs, has the server compute, and decrypts its answers."""
        try:
            return self.converse(self.conversation(), secret_inputs or {}, public_inputs)
        except Refusal as refusal:
            if refusal.status != 409:
                raise
        # The server no longer has what it kept between two rounds.
        return self.converse(self.conversation(), secret_inputs or {}, public_inputs)

    def save_keys(self) -> bytes:
        """For the argument `keys`. Whoever has these bytes can decrypt."""
        sizes = [str(len(part)) for part in self.saved]
        line = " ".join(["sealpad-keys", self.wire.path, self.key_id or "-", *sizes])
        return b"".join([line.encode(), b"\n", *self.saved])

    def send_keys(self) -> str:
        answer = self.post("/keys", self.saved[0], 32).decode(errors="replace")
        if not is_id(answer):
            raise ValueError("The server did not answer with an id")
        self.key_id = answer
        return answer

    def conversation(self) -> Send:
        run_id = ""

        def send(stage: int, request: bytes) -> bytes:
            nonlocal run_id
            if stage == 0:
                run_id = secrets.token_hex(16)
            turn = f"/{run_id}/{stage}" if len(self.wire.stages) > 1 else ""
            limit = self.wire.stages[stage].response.most_bytes
            if self.wire.keys is None:
                return self.post(turn, request, limit)
            key_id = self.key_id or self.send_keys()
            try:
                return self.post(f"/evaluate/{key_id}{turn}", request, limit)
            except Refusal as refusal:
                if refusal.status != 410:
                    raise
            # The server has started again, or has forgotten these keys to make room.
            return self.post(f"/evaluate/{self.send_keys()}{turn}", request, limit)

        return send

    def post(self, route: str, body: bytes, limit: int) -> bytes:
        """Every request can be repeated, so one whose answer is lost is sent once more."""
        try:
            return self.post_once(route, body, limit)
        except (ConnectionError, Refusal) as problem:
            if isinstance(problem, Refusal) and problem.status not in (502, 503, 504):
                raise
        return self.post_once(route, body, limit)

    def post_once(self, route: str, body: bytes, limit: int) -> bytes:
        """Reads no more than `limit` bytes, whatever the server sends."""
        request = Request(self.url + self.wire.path + route, body)
        for name, value in self.headers.items():
            request.add_unredirected_header(name, value)
        try:
            with urlopen(request, timeout=self.timeout) as response:
                answer = response.read(limit + 1)
                is_cut_short = bool(response.length)
        except HTTPError as refusal:
            reason = refusal.read(1000).decode(errors="replace").partition("\n")[0].strip()
            message = f"The server refused with status {refusal.code}: {reason}"
            raise Refusal(refusal.code, message) from None
        except (OSError, HTTPException) as cause:
            if isinstance(getattr(cause, "reason", cause), TimeoutError):
                message = f"No answer from {self.url} in {self.timeout:g} seconds"
                raise TimeoutError(message) from cause
            message = f"No answer from {self.url} ({cause}). Is the server running?"
            raise ConnectionError(message) from cause
        if len(answer) > limit:
            raise ValueError("The server's answer is too long")
        if is_cut_short:
            raise ConnectionError(f"The answer from {self.url} broke off")
        return answer


def unbundle_keys(wire: Wire, bundle: bytes) -> tuple[str | None, list[bytes]]:
    """A line of text has the program, the keys' id on the server and their sizes."""
    line, _, rest = bundle.partition(b"\n")
    words = line.decode(errors="replace").split()
    if len(words) < 4 or words[0] != "sealpad-keys":
        raise ValueError("These are not the saved keys of a client")
    _, path, key_id, *sizes = words
    if path != wire.path:
        raise ValueError("These keys were saved by the client of another program")
    if not all(size.isdecimal() for size in sizes) or sum(map(int, sizes)) != len(rest):
        raise ValueError("The saved keys are damaged")
    ends = accumulate(map(int, sizes), initial=0)
    return key_id if is_id(key_id) else None, [rest[start:end] for start, end in pairwise(ends)]


def run_client(client_class: type[BaseClient], secret_inputs: dict) -> dict:
    """One run, as SERVER_URL, SERVER_TOKEN, SERVER_TIMEOUT and KEY_FILE say."""
    key_file = Path(os.environ["KEY_FILE"]) if os.environ.get("KEY_FILE") else None
    client = client_class(
        os.environ.get("SERVER_URL") or "http://127.0.0.1:8470",
        keys=key_file.read_bytes() if key_file and key_file.exists() else None,
        token=os.environ.get("SERVER_TOKEN"),
        timeout=seconds_in("SERVER_TIMEOUT", 600),
    )
    outputs = client.run(secret_inputs)
    if key_file:
        # Only its owner can read a temporary file.
        with tempfile.NamedTemporaryFile(
            suffix=".keys", dir=key_file.parent, delete=False
        ) as draft:
            draft.write(client.save_keys())
        os.replace(draft.name, key_file)
    return outputs
