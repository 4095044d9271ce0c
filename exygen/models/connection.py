"""How a model server is reached: its address, key, proxy and certificates."""

import ipaddress
import re
import ssl
import urllib.request
from contextlib import suppress
from typing import Any

import httpx2
import truststore

from .model import ModelError

KEY_VARIABLE = "LEXYGEN_API_KEY"
_DEPLOYMENT = re.compile(r"/openai/deployments/([^/]+)")
# The OpenAI client fills these from variables that were set for another program and server.
_FOREIGN_HEADERS = ("OpenAI-Organization", "OpenAI-Project")


class Connection:
    def __init__(self, url: str, key: str | None, timeout: float) -> None:
        if key and not (key.isascii() and key.isprintable()):
            raise ModelError(f"{KEY_VARIABLE} holds a character that no key has. Set it again.")
        try:
            given = httpx2.URL(url)
        except httpx2.InvalidURL as error:
            raise ModelError(f"The model's URL is not valid: {error}") from error
        path = given.path.rstrip("/").removesuffix("/chat/completions")
        self.base = given.copy_with(path=path, query=None, fragment=None)
        # Such as Azure's api-version, which every request must repeat.
        self.parameters = dict(given.params)
        self.deployment = match[1] if (match := _DEPLOYMENT.search(path)) else None
        self.shown = f"The model server at {self.base.copy_with(userinfo=b'')}"
        self.timeout, self._key = timeout, key
        self.client = httpx2.Client(
            # The system's certificate authorities, which endpoints trust too.
            verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            proxy=_proxy_for(self.base),
            trust_env=False,
            timeout=timeout,
            event_hooks={"request": [self._authorise]},
        )

    def ask(self, path: str, body: object = None, *, at_root: bool = False) -> Any:
        """JSON from a route beside the completions, or, `at_root`, beside the whole API."""
        folder = self.base.path.rstrip("/").removesuffix("/v1" if at_root else "")
        url = self.base.copy_with(path=f"{folder}/{path}", params=self.parameters or None)
        try:
            response = self.client.request("POST" if body else "GET", url, json=body, timeout=20)
        except httpx2.HTTPError as error:
            raise self.unreachable(error) from error
        if not response.is_success:
            raise self.refusal(response)
        try:
            return response.json()
        except ValueError as error:
            raise ModelError(f"{self.shown} sent no JSON. Does its URL end in /v1?") from error

    def unreachable(self, cause: BaseException) -> ModelError:
        remedy = (
            "Add its authority to the system's certificates, or name it in SSL_CERT_FILE."
            if "CERTIFICATE" in str(cause).upper()
            else "Start it, or pass --llm none."
        )
        return ModelError(f"{self.shown} cannot be reached ({cause}). {remedy}")

    def refusal(self, response: httpx2.Response) -> ModelError:
        status = response.status_code
        if status in (401, 403):
            return ModelError(f"{self.shown} refused access. Put a valid key in {KEY_VARIABLE}.")
        if status == 429:
            return ModelError(f"{self.shown} is over its rate limit or quota. Try again later.")
        ending = "?api-version=…" if self.deployment else "/v1"
        hint = f" Check --model, and that the URL ends in {ending}." if status == 404 else ""
        return ModelError(f"{self.shown} answered {status}: {self.quoted(response.text)}{hint}")

    def quoted(self, text: str) -> str:
        """What the server said, short and without the key."""
        return " ".join((text.replace(self._key, "***") if self._key else text).split())[:300]

    def _authorise(self, request: httpx2.Request) -> None:
        for name in _FOREIGN_HEADERS:
            request.headers.pop(name, None)
        if self._key and self.deployment:
            request.headers["api-key"] = self._key
        if self._key and not self.base.userinfo:
            request.headers["Authorization"] = f"Bearer {self._key}"
        elif not self.base.userinfo:
            request.headers.pop("Authorization", None)


def _proxy_for(url: httpx2.URL) -> httpx2.Proxy | None:
    """The client's own reading of the variables fails on any that it cannot use, needed or not."""
    with suppress(ValueError):
        if ipaddress.ip_address(url.host).is_loopback:
            return None
    proxies = urllib.request.getproxies()
    address = proxies.get(url.scheme) or proxies.get("all")
    if not address or url.host == "localhost" or urllib.request.proxy_bypass(url.host):
        return None
    scheme, _, place = address.rpartition("://")
    try:
        # GNOME writes socks:// for SOCKS 5.
        return httpx2.Proxy(f"{'socks5' if scheme == 'socks' else scheme or 'http'}://{place}")
    except (ValueError, httpx2.InvalidURL) as error:
        raise ModelError(
            f"The {scheme} proxy of the environment cannot carry requests to a model. Name an "
            f"http or socks5 proxy, or add {url.host} to NO_PROXY."
        ) from error
