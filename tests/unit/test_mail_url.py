import pytest

from threadpost.core.mail_url import check_mail_url, read_smtp_url


@pytest.mark.parametrize(
    ("url", "server"),
    [
        ("smtps://mail.test", ("mail.test", 465, None, None, "tls")),
        ("SMTP://a%40b:p%2F@Mail.test/", ("mail.test", 587, "a@b", "p/", "starttls")),
        ("smtp://mail.test:25?tls=off", ("mail.test", 25, None, None, "none")),
        ("smtp://[::1]:25", ("::1", 25, None, None, "none")),
        ("smtp://localhost:25", ("localhost", 25, None, None, "none")),
    ],
)
def test_only_loopback_or_the_option_does_without_tls(url, server):
    assert read_smtp_url(url) == server


@pytest.mark.parametrize(
    "url",
    [
        "mail.test:25",
        "smtp://u:secret/x@mail.test",
        "smtps://u:secret@mail.test?tls=off",
        "sns://x",
    ],
)
def test_a_bad_url_is_refused_without_showing_its_password(url):
    with pytest.raises(ValueError, match="smtp://") as refusal:
        check_mail_url(url)
    assert "secret" not in str(refusal.value)
