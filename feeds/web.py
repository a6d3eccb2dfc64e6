"""HTTP for addresses that a stranger wrote: no private hosts, no login to another host, no address in any message.

Requests go straight to httpx's transport, because its client logs every address.
"""

import base64
import ipaddress
import logging
import socket
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import TypeVar
from urllib.request import getproxies, proxy_bypass

import httpx
import tenacity

from ..core.errors import PodfactsError
from .addresses import host_of
from .dates import parse_date

ATTEMPTS = 4
BACKOFF_S = 0.5
TIMEOUT_S = 30.0
MAX_RETRY_AFTER_S = 120
MAX_REDIRECTS = 20
MIN_BYTES_PER_S = 2_000

T = TypeVar("T")

log = logging.getLogger(__name__)
logging.getLogger("httpcore").setLevel(logging.INFO)  # Its debug lines quote redirect addresses.


class PassingError(PodfactsError):
    """A fault that may be gone at the next attempt."""

    def __init__(self, message: str, retry_after_s: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


@dataclass(frozen=True)
class Reply:
    response: httpx.Response
    address: str  # After all redirects.
    permanent_address: str  # After the permanent ones alone, with the login if it belongs there.
    permanent_hops: int
    private_hops: tuple[bool, ...]  # For each request, whether it went to a private address.

    def chunks(self, limit_bytes: int, already_bytes: int = 0) -> Iterator[bytes]:
        host, headers = host_of(self.address), self.response.headers
        too_large = PodfactsError(f"{host} sends more than the limit of {limit_bytes >> 20:,} MB.")
        stated = headers.get("content-length", "")
        if stated.isdecimal() and already_bytes + int(stated) > limit_bytes:
            raise too_large
        if "," in headers.get("content-encoding", ""):  # Each layer can unpack a thousandfold, all in memory.
            raise PodfactsError(f"{host} sends data that is compressed more than once.")
        size, start = 0, time.monotonic()
        for chunk in self.response.iter_bytes():
            size += len(chunk)
            if already_bytes + size > limit_bytes:
                raise too_large
            if time.monotonic() - start > 2 * TIMEOUT_S + size / MIN_BYTES_PER_S:
                raise PassingError(f"{host} sends too slowly.")
            yield chunk


def retrying(action: Callable[[], T]) -> T:
    def wait_s(state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        seconds = max(BACKOFF_S * 2 ** (state.attempt_number - 1), getattr(error, "retry_after_s", 0.0))
        if state.attempt_number < ATTEMPTS:
            log.info("%s Trying again in %.1f s.", error, seconds)
        return seconds

    retry = tenacity.retry_if_exception_type(PassingError)
    return tenacity.Retrying(retry=retry, wait=wait_s, stop=tenacity.stop_after_attempt(ATTEMPTS), reraise=True)(action)


@contextmanager
def get(address: str, *, source: str, may_be_private: bool, headers: Mapping[str, str]) -> Iterator[Reply]:
    """One attempt, with redirects followed and the body still to read. `source` lends its login to its own host."""
    try:
        lender = httpx.URL(source)
        url = permanent = _with_login(httpx.URL(address), lender)
        hops: list[bool] = []
        permanent_hop = 0
        for hop in range(MAX_REDIRECTS + 1):
            with ExitStack() as stack:
                # A public host cannot send us back into the private network.
                response, private = _send(stack, url, headers, may_be_private and all(hops), lender.host)
                hops.append(private)
                if not response.has_redirect_location:
                    _check_status(response, host_of(address))
                    yield Reply(response, address, str(permanent), permanent_hop, tuple(hops))
                    return
            target = url.copy_with(userinfo=b"").join(response.headers["location"])
            url = _with_login(_with_login(target, url), lender)
            address = str(url)
            if response.status_code in (301, 308) and permanent_hop == hop:
                permanent, permanent_hop = url, hop + 1
        raise PodfactsError(f"{host_of(address)} redirects more than {MAX_REDIRECTS} times.")
    # `from None`: the library's own messages may quote the address.
    except (httpx.InvalidURL, httpx.LocalProtocolError, UnicodeError):
        raise PodfactsError("An address is malformed.") from None
    except httpx.TimeoutException:
        raise PassingError(f"{host_of(address)} sent nothing for {TIMEOUT_S:g} s.") from None
    except (httpx.ConnectError, httpx.ProxyError, socket.gaierror) as error:
        raise PassingError(f"{host_of(address)} cannot be reached ({error}).") from None
    except httpx.HTTPError:
        raise PassingError(f"{host_of(address)} broke off before the end.") from None


def is_public(ip: str) -> bool:
    address = ipaddress.ip_address(ip)
    if isinstance(address, ipaddress.IPv6Address):
        nat64 = ipaddress.IPv4Address(address.packed[-4:]) if address in ipaddress.ip_network("64:ff9b::/96") else None
        address = address.ipv4_mapped or address.sixtofour or nat64 or address
    return address.is_global and not address.is_multicast


def _send(
    stack: ExitStack, url: httpx.URL, headers: Mapping[str, str], may_be_private: bool, source_host: str
) -> tuple[httpx.Response, bool]:
    """The response, and whether a private address gave it."""
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise PodfactsError("An address is not a valid http or https address.")
    host = url.raw_host.decode()
    proxy = None if proxy_bypass(host) else getproxies().get(url.scheme)
    try:
        ips = _ips(host)
    except socket.gaierror:
        if not proxy:
            raise
        ips = []  # Behind a proxy, only the proxy may be able to look up public names.
    private = not all(map(is_public, ips))
    # Cloud machines keep their credentials at a link-local address, so not even a feed file may lead to one.
    is_link_local = url.host != source_host and any(ipaddress.ip_address(ip).is_link_local for ip in ips)
    if (private and not may_be_private) or is_link_local:
        raise PodfactsError(f"{host} is a private address, and this feed may not lead there.")

    sent = {"Host": url.netloc.decode(), "User-Agent": "podfacts", "Accept": "*/*", **headers}
    if url.userinfo:
        sent["Authorization"] = "Basic " + base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
    proxy = None if private else proxy
    transport = stack.enter_context(httpx.HTTPTransport(verify=_tls(), proxy=proxy))
    extensions = {"timeout": httpx.Timeout(TIMEOUT_S).as_dict()} | ({} if proxy else {"sni_hostname": host})

    def send_to(target: str) -> httpx.Response:
        request = httpx.Request("GET", url.copy_with(userinfo=b"", host=target), headers=sent, extensions=extensions)
        response = transport.handle_request(request)
        stack.callback(response.close)
        return response

    # Connecting to the addresses just checked leaves no room for a second, different DNS answer.
    *others, last = [host] if proxy else ips
    for target in others:
        try:
            return send_to(target), private
        except (httpx.ConnectError, httpx.ConnectTimeout):
            continue
    return send_to(last), private


def _ips(host: str) -> list[str]:
    return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _with_login(url: httpx.URL, lender: httpx.URL) -> httpx.URL:
    same_server = (url.host, url.port) == (lender.host, lender.port) and url.scheme in (lender.scheme, "https")
    return url.copy_with(userinfo=lender.userinfo) if same_server and not url.userinfo else url


def _check_status(response: httpx.Response, host: str) -> None:
    status = response.status_code
    if status in (200, 203, 206, 304, 416):
        return
    answer = f"{host} answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
    if status in (401, 403):
        raise PodfactsError(f"{answer}. If the feed is private, check the login or token in its address.")
    if status not in (408, 429) and status < 500:
        raise PodfactsError(f"{answer}.")
    wait_s = _retry_after_s(response.headers.get("retry-after", ""))
    if wait_s > MAX_RETRY_AFTER_S:
        raise PodfactsError(f"{answer}, and asks to be left alone for {wait_s / 60:.0f} minutes.")
    raise PassingError(f"{answer}.", wait_s)


def _retry_after_s(header: str) -> float:
    if header.isdecimal():
        return float(header)
    moment = parse_date(header)
    return (moment - datetime.now(UTC)).total_seconds() if moment else 0.0
