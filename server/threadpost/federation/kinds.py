"""The kinds of envelope that this Domain takes, and what it says about itself."""

from threadpost.chat.receive import ChatReceiver, ReadReceiver
from threadpost.core.settings import Settings
from threadpost.meetings.deliveries import MEETING, RSVP
from threadpost.meetings.receive import AnswerReceiver, RevisionReceiver
from threadpost.peers.inbound import InboundKind
from threadpost.peers.keyring import Keyring
from threadpost.protocol.chat import ChatEnvelope, ChatReadEnvelope
from threadpost.protocol.descriptor import VERSIONS, Descriptor
from threadpost.protocol.envelope import MailEnvelope
from threadpost.protocol.meeting import MeetingEnvelope, RsvpEnvelope
from threadpost.protocol.signature import public_key_of
from threadpost.registrar.receive import MailReceiver

KINDS = {
    "mail": InboundKind(MailEnvelope, MailReceiver),
    MEETING: InboundKind(MeetingEnvelope, RevisionReceiver),
    RSVP: InboundKind(RsvpEnvelope, AnswerReceiver),
    "chat": InboundKind(ChatEnvelope, ChatReceiver, budget="chat"),
    "chat_read": InboundKind(ChatReadEnvelope, ReadReceiver, budget="chat"),
}


def own_descriptor(settings: Settings, now: int) -> Descriptor:
    keyring = Keyring(settings.data_dir)
    current = public_key_of(keyring.signing_key())
    return Descriptor(
        domain=settings.domain,
        public_key=current,
        previous_public_keys=[key for key in keyring.retired_keys(now) if key != current],
        versions=list(VERSIONS),
        registrar=settings.registrar,
        chat=True,
        calendar=True,
        max_envelope_bytes=settings.max_envelope_bytes,
        max_attachment_bytes=settings.max_attachment_bytes,
        extensions=["roster", "batch", *(["resolve"] if settings.registrar else [])],
    )
