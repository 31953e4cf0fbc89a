"""What a Registrar's links are for. Each is also the name of its page in the web client."""

INVITATION = "invitation"
CLAIM = "claim"
OPT_OUT = "opt-out"
DOWNLOAD = "waiting-mail"
