"""The wire and its rules, as pure code. Section numbers are those of docs/protocol.md."""
