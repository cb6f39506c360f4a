"""A self-signed certificate. It is kept, since a phone's owner accepts one certificate and not whichever comes next."""

import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from winkeye.api.serving.network import lan_addresses
from winkeye.rules.errors import WinkeyeError

# Apple's systems refuse one that lasts much longer. It begins early, since an old phone's clock may be behind.
LASTS, BEGINS_EARLY = timedelta(days=365), timedelta(days=7)
# It mustn't run out during a tournament.
RENEWED_EARLY = timedelta(days=7)


def certificate_in(folder: Path) -> Path:
    """Its file, which holds its key too. One that is missing, damaged or old is made afresh."""
    path = folder / "certificate.pem"
    with suppress(OSError, ValueError):
        if x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > datetime.now(UTC) + RENEWED_EARLY:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
            return path
    try:
        path.touch(mode=0o600)
        path.write_bytes(_new_certificate())
    except OSError as error:
        raise WinkeyeError("bad_data", f"{path} can't be written: {error.strerror}. Free some space.") from None
    return path


def _new_certificate() -> bytes:
    """At another address it is accepted just the same, after the same warning."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "winkeye")])
    addresses = [x509.IPAddress(ip_address(each)) for each in ("127.0.0.1", *lan_addresses())]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - BEGINS_EARLY)
        .not_valid_after(now + LASTS)
        .add_extension(x509.SubjectAlternativeName(addresses), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret
