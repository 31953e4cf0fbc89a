"""Ordinary email, for importing."""

SEPARATOR = b"From sender@old.test Mon Jan  4 09:30:00 2021\n"


def letter(number, *headers, body="Hello.", **replaced):
    """A keyword replaces the header of that name, and None leaves it out."""
    usual = {
        "From": "Olga <olga@old.test>",
        "To": "alice@a.test",
        "Subject": f"Letter {number}",
        "Date": f"Mon, 4 Jan 2021 {10 + number // 60 % 10}:{number % 60:02}:00 +0000",
        "Message-ID": f"<{number}@old.test>",
    } | {name.replace("_", "-"): value for name, value in replaced.items()}
    lines = [f"{name}: {value}" for name, value in usual.items() if value is not None]
    content = body if isinstance(body, bytes) else body.encode()
    return "\n".join([*lines, *headers, "", ""]).encode() + content + b"\n"


def mbox(*letters):
    return b"".join(SEPARATOR + one + b"\n" for one in letters)


WITH_FILES = letter(
    9,
    'Content-Type: multipart/mixed; boundary="b"',
    body="""--b
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<p onclick=3D"x()">Cr=E8me <b>br=FBl=E9e</b></p><script>x()</script>
--b
Content-Type: application/pdf
Content-Disposition: attachment; filename*=UTF-8''%E5%A0%B1%E5%91%8A.pdf
Content-Transfer-Encoding: base64

JVBERg==
--b
Content-Type: text/plain; name="=?utf-8?q?men=C3=BC.txt?="

soup
--b
Content-Type: message/rfc822

Subject: Inner

Forwarded.
--b--""",
)
