import ssl
import sys
from datetime import timedelta

from cryptography import x509

from winkeye.api.phones import certificate
from winkeye.api.phones.certificate import certificate_in


def test_the_certificate_is_kept_and_suits_an_iphone(tmp_path):
    made = (path := certificate_in(tmp_path)).read_bytes()
    assert certificate_in(tmp_path).read_bytes() == made
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0
    read = x509.load_pem_x509_certificate(made)
    assert read.not_valid_after_utc - read.not_valid_before_utc < timedelta(days=398)
    assert {type(each.value) for each in read.extensions} == {x509.SubjectAlternativeName, x509.ExtendedKeyUsage}


def test_one_that_is_cut_short_or_about_to_run_out_is_made_afresh(tmp_path, monkeypatch):
    made = (path := certificate_in(tmp_path)).read_bytes()
    for length in (0, 100, len(made) - 100):
        path.write_bytes(made[:length])
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate_in(tmp_path))
    path.write_bytes(made)
    monkeypatch.setattr(certificate, "RENEWED_EARLY", timedelta(days=366))
    assert certificate_in(tmp_path).read_bytes() != made
