"""Find out why no connection came about. The driver has one error for all causes, and routing hides even its text."""

import socket
import ssl
from urllib.parse import urlsplit

_NOBODY = "no Neo4j answers there; start it, or check the scheme and Bolt port in NEO4J_URI"


def why_unreachable(uri: str, timeout: float) -> str:
    """Try a TLS handshake with the server, which sends it no password, and return the cause with its remedy."""
    parts = urlsplit(uri)
    scheme, _, security = parts.scheme.partition("+")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    try:
        with socket.create_connection((parts.hostname, parts.port or 7687), timeout) as connection:
            try:
                context.wrap_socket(connection, server_hostname=parts.hostname).close()
            except ssl.SSLCertVerificationError as error:
                if security == "s":
                    return (
                        f"its certificate is not trusted ({error.verify_message.rstrip('.')}); name the file of its"
                        f" issuer in SSL_CERT_FILE, or encrypt without checking it, with {scheme}+ssc:// in NEO4J_URI"
                    )
            except (ssl.SSLError, ConnectionError):
                advice = f"turn that on for Bolt, or use {scheme}:// in NEO4J_URI, which is not encrypted"
                return f"it does not take TLS; {advice}" if security else _NOBODY
    except (OSError, ValueError):
        return _NOBODY
    return _NOBODY if security else f"it asks for TLS; use {scheme}+s:// in NEO4J_URI"
