"""Takes the Domains' ordinary email, as SNS and as an SMTP server, and shows it at /messages."""

import argparse
import asyncio
import email
import email.policy
import json
import uuid
from email.message import EmailMessage
from email.utils import getaddresses

from aiohttp import web
from aiosmtpd.smtp import SMTP, Envelope

SNS_MAX_BYTES = 256 * 1024
SNS_NAMESPACE = "http://sns.amazonaws.com/doc/2010-03-31/"


class Sink:
    def __init__(self) -> None:
        self.emails: list[dict] = []

    def keep(self, via: str, sender: str, to: list[str], **content: str) -> None:
        addresses = [address for _, address in getaddresses(to)]
        number = len(self.emails) + 1
        self.emails.append(dict(number=number, via=via, sender=sender, to=addresses, **content))

    async def handle_DATA(self, server: SMTP, session: object, envelope: Envelope) -> str:  # noqa: N802
        message = email.message_from_bytes(envelope.original_content, policy=email.policy.default)
        self.keep(
            "smtp",
            str(message["From"]),
            envelope.rcpt_tos,
            subject=str(message["Subject"] or ""),
            text=_body(message, "plain"),
            html=_body(message, "html"),
            raw=envelope.original_content.decode(errors="replace"),
        )
        return "250 OK"

    async def publish(self, request: web.Request) -> web.Response:
        """SNS's Publish, whose Message is JSON {from, to, subject, text, html}."""
        form = await request.post()
        if form.get("Action") != "Publish":
            return _sns_error("InvalidAction", "The sink only takes Publish.")
        if len(form.get("Message", "").encode()) > SNS_MAX_BYTES:
            return _sns_error("InvalidParameter", "Message too long")
        try:
            message = json.loads(form["Message"])
            to = [message["to"]] if isinstance(message["to"], str) else message["to"]
            content = {part: message.get(part) or "" for part in ("subject", "text", "html")}
            self.keep("sns", message["from"], to, **content, raw="\n".join(form.values()))
        except (ValueError, KeyError, TypeError):
            return _sns_error("InvalidParameter", "Message must be JSON with from and to.")
        result = f"<PublishResult><MessageId>{uuid.uuid4()}</MessageId></PublishResult>"
        return _sns_answer("PublishResponse", result, 200)

    async def messages(self, request: web.Request) -> web.Response:
        to, text = request.query.get("to", "").lower(), request.query.get("containing", "")
        found = [
            one
            for one in self.emails[int(request.query.get("after", 0)) :]
            if to in ("", *map(str.lower, one["to"]))
            and any(text in one[part] for part in ("sender", "subject", "text", "html", "raw"))
        ]
        return web.json_response({"items": found})

    async def health(self, request: web.Request) -> web.Response:
        return web.Response(text="ok")


def _body(message: EmailMessage, subtype: str) -> str:
    part = message.get_body([subtype])
    return part.get_content().replace("\r\n", "\n") if part else ""


def _sns_error(code: str, detail: str) -> web.Response:
    error = f"<Error><Type>Sender</Type><Code>{code}</Code><Message>{detail}</Message></Error>"
    return _sns_answer("ErrorResponse", error, 400)


def _sns_answer(root: str, content: str, status: int) -> web.Response:
    text = f'<{root} xmlns="{SNS_NAMESPACE}">{content}</{root}>'
    return web.Response(status=status, text=text, content_type="text/xml")


async def serve(host: str, port: int, smtp_port: int) -> None:
    sink, app = Sink(), web.Application()
    app.router.add_post("/", sink.publish)
    app.router.add_get("/messages", sink.messages)
    app.router.add_get("/healthz", sink.health)
    runner = web.AppRunner(app)
    await runner.setup()
    # Without a hostname, aiosmtpd would ask DNS for this machine's.
    smtp = await asyncio.get_running_loop().create_server(
        lambda: SMTP(sink, hostname="sink", enable_SMTPUTF8=True), host, smtp_port
    )
    await web.TCPSite(runner, host, port).start()
    await smtp.serve_forever()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m deploy.mail_sink")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=4566)
    parser.add_argument("--smtp-port", type=int, default=2525)
    asyncio.run(serve(**vars(parser.parse_args())))
