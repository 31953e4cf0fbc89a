"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
JSON = sa.JSON(none_as_null=True)


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("address", NAME, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("state", NAME, nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("real_email", NAME, nullable=True),
        sa.Column("real_email_hash", NAME, nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("accounts_pkey")),
        sa.UniqueConstraint("address", name=op.f("accounts_address_key")),
    )
    op.create_index(
        "accounts_confirmed_email_key",
        "accounts",
        ["real_email"],
        unique=True,
        sqlite_where=sa.text("state IN ('active', 'disabled')"),
        postgresql_where=sa.text("state IN ('active', 'disabled')"),
    )
    op.create_index(
        op.f("accounts_real_email_hash_idx"), "accounts", ["real_email_hash"], unique=False
    )
    op.create_index(op.f("accounts_real_email_idx"), "accounts", ["real_email"], unique=False)

    op.create_table(
        "bindings",
        sa.Column("hash", NAME, nullable=False),
        sa.Column("source", NAME, nullable=False),
        sa.Column("canonical", NAME, nullable=False),
        sa.Column("forward_canonical", NAME, nullable=True),
        sa.Column("issued_at", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("hash", "source", name=op.f("bindings_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "blobs",
        sa.Column("sha256", NAME, nullable=False),
        sa.Column("key", NAME, nullable=False),
        sa.PrimaryKeyConstraint("sha256", name=op.f("blobs_pkey")),
    )

    op.create_table(
        "blocked_peers",
        sa.Column("pattern", NAME, nullable=False),
        sa.PrimaryKeyConstraint("pattern", name=op.f("blocked_peers_pkey")),
    )

    op.create_table(
        "changes",
        sa.Column("account_id", ID, nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("type", NAME, nullable=False),
        sa.Column("about", JSON, nullable=False),
        sa.PrimaryKeyConstraint("account_id", "number", name=op.f("changes_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "claims",
        sa.Column("sender", NAME, nullable=False),
        sa.Column("claim_id", NAME, nullable=False),
        sa.Column("accepted", sa.Boolean(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("sender", "claim_id", name=op.f("claims_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "contacts",
        sa.Column("account_id", ID, nullable=False),
        sa.Column("address", NAME, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("written_to", sa.Boolean(), nullable=False),
        sa.Column("last_message_at", sa.BigInteger(), nullable=False),
        sa.Column("removed_at", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("account_id", "address", name=op.f("contacts_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "first_answers",
        sa.Column("account_id", ID, nullable=False),
        sa.Column("key", NAME, nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("about", NAME, nullable=True),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("account_id", "key", name=op.f("first_answers_pkey")),
    )
    op.create_index(
        op.f("first_answers_expires_at_idx"), "first_answers", ["expires_at"], unique=False
    )

    op.create_table(
        "imported_ids",
        sa.Column("account_id", ID, nullable=False),
        sa.Column("digest", NAME, nullable=False),
        sa.Column("thread_id", ID, nullable=False),
        sa.PrimaryKeyConstraint("account_id", "digest", name=op.f("imported_ids_pkey")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("imported_ids_thread_id_idx"), "imported_ids", ["thread_id"], unique=False)

    op.create_table(
        "jobs",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("kind", NAME, nullable=False),
        sa.Column("lane", NAME, nullable=False),
        sa.Column("peer", NAME, nullable=True),
        sa.Column("address", NAME, nullable=True),
        sa.Column("envelope_id", NAME, nullable=True),
        sa.Column("payload", JSON, nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("owed", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("failing_since", sa.BigInteger(), nullable=True),
        sa.Column("lease", ID, nullable=True),
        sa.Column("leased_until", sa.BigInteger(), nullable=False),
        sa.Column("finished_at", sa.BigInteger(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("jobs_pkey")),
    )
    op.create_index(
        "jobs_finished_idx",
        "jobs",
        ["address", "id"],
        unique=False,
        sqlite_where=sa.text("finished_at IS NOT NULL"),
        postgresql_where=sa.text("finished_at IS NOT NULL"),
    )
    op.create_index(
        "jobs_queue_idx",
        "jobs",
        ["lane", "id"],
        unique=False,
        sqlite_where=sa.text("finished_at IS NULL"),
        postgresql_where=sa.text("finished_at IS NULL"),
    )

    op.create_table(
        "links",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("purpose", NAME, nullable=False),
        sa.Column("account_id", ID, nullable=True),
        sa.Column("about", JSON, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("lifetime", sa.BigInteger(), nullable=False),
        sa.Column("state", NAME, nullable=False),
        sa.Column("forget_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("links_pkey")),
    )
    op.create_index(op.f("links_account_id_idx"), "links", ["account_id"], unique=False)

    op.create_table(
        "meetings",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("federation_id", NAME, nullable=False),
        sa.Column("organizer", NAME, nullable=False),
        sa.Column("latest", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("meetings_pkey")),
        sa.UniqueConstraint("federation_id", name=op.f("meetings_federation_id_key")),
    )

    op.create_table(
        "milestones",
        sa.Column("name", NAME, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("milestones_pkey")),
    )

    op.create_table(
        "nonces",
        sa.Column("sender", NAME, nullable=False),
        sa.Column("nonce", NAME, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("sender", "nonce", name=op.f("nonces_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "opt_outs",
        sa.Column("hash", NAME, nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("opt_outs_pkey")),
    )

    op.create_table(
        "own_keys",
        sa.Column("public_key", NAME, nullable=False),
        sa.Column("retired_at", sa.BigInteger(), nullable=True),
        sa.Column("successor", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("public_key", name=op.f("own_keys_pkey")),
    )

    op.create_table(
        "pauses",
        sa.Column("lane", NAME, nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("rate_limited", sa.Boolean(), nullable=False),
        sa.Column("doubted", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("lane", name=op.f("pauses_pkey")),
    )

    op.create_table(
        "peers",
        sa.Column("domain", NAME, nullable=False),
        sa.Column("descriptor", sa.Text(), nullable=True),
        sa.Column("retired_keys", JSON, nullable=False),
        sa.Column("fetched_at", sa.BigInteger(), nullable=True),
        sa.Column("failed_at", sa.BigInteger(), nullable=True),
        sa.Column("failing_since", sa.BigInteger(), nullable=True),
        sa.Column("not_federated", sa.Boolean(), nullable=False),
        sa.Column("written_to", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("domain", name=op.f("peers_pkey")),
    )

    op.create_table(
        "rate_windows",
        sa.Column("key", NAME, nullable=False),
        sa.Column("ends_at", sa.BigInteger(), nullable=False),
        sa.Column("used", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("rate_windows_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "receipts",
        sa.Column("envelope_id", NAME, nullable=False),
        sa.Column("origin", NAME, nullable=False),
        sa.Column("refused", JSON, nullable=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("envelope_id", "origin", name=op.f("receipts_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "shelves",
        sa.Column("account_id", ID, nullable=False),
        sa.Column("shelf", NAME, nullable=False),
        sa.Column("folder", NAME, nullable=False),
        sa.Column("active_at", sa.BigInteger(), nullable=False),
        sa.Column("thread_id", ID, nullable=False),
        sa.PrimaryKeyConstraint(
            "account_id", "shelf", "folder", "active_at", "thread_id", name=op.f("shelves_pkey")
        ),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "threads",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("federation_id", NAME, nullable=False),
        sa.Column("kind", NAME, nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("roster", sa.Text(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("arrivals", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("threads_pkey")),
        sa.UniqueConstraint("federation_id", name=op.f("threads_federation_id_key")),
    )

    op.create_table(
        "tickets",
        sa.Column("ticket_hash", sa.LargeBinary(), nullable=False),
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("ticket_hash", name=op.f("tickets_pkey")),
    )
    op.create_index(op.f("tickets_expires_at_idx"), "tickets", ["expires_at"], unique=False)

    op.create_table(
        "unheld",
        sa.Column("thread_id", ID, autoincrement=False, nullable=False),
        sa.Column("arrival", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("thread_id", "arrival", name=op.f("unheld_pkey")),
    )
    op.create_index(op.f("unheld_due_at_idx"), "unheld", ["due_at"], unique=False)

    op.create_table(
        "unindexed",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("thread_id", ID, nullable=False),
        sa.Column("message_id", ID, nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("unindexed_pkey")),
    )

    op.create_table(
        "addresses",
        sa.Column("address", NAME, nullable=False),
        sa.Column("account_id", ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("addresses_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("address", name=op.f("addresses_pkey")),
        info={"outlives_account": True},
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("addresses_account_id_idx"), "addresses", ["account_id"], unique=False)

    op.create_table(
        "attempts",
        sa.Column("job_id", ID, nullable=False),
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("status", sa.Integer(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("detail", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("attempts_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "id", name=op.f("attempts_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "audit_events",
        sa.Column("account_id", ID, nullable=False),
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("event", NAME, nullable=False),
        sa.Column("ip", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("audit_events_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("account_id", "id", name=op.f("audit_events_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "blocks",
        sa.Column("sender", NAME, nullable=False),
        sa.Column("account_id", ID, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("blocks_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("sender", "account_id", name=op.f("blocks_pkey")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("blocks_account_id_idx"), "blocks", ["account_id"], unique=False)

    op.create_table(
        "calendar_feeds",
        sa.Column("account_id", ID, autoincrement=False, nullable=False),
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("calendar_feeds_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("account_id", name=op.f("calendar_feeds_pkey")),
        sa.UniqueConstraint("token_hash", name=op.f("calendar_feeds_token_hash_key")),
        info={"grants_access": True},
    )

    op.create_table(
        "chat_failures",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("thread_id", ID, nullable=False),
        sa.Column("account_id", ID, nullable=False),
        sa.Column("message_id", NAME, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("addresses", JSON, nullable=False),
        sa.Column("error", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("chat_failures_account_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["threads.id"], name=op.f("chat_failures_thread_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("chat_failures_pkey")),
    )
    op.create_index(
        op.f("chat_failures_account_id_idx"), "chat_failures", ["account_id"], unique=False
    )
    op.create_index(
        op.f("chat_failures_thread_id_idx"), "chat_failures", ["thread_id"], unique=False
    )

    op.create_table(
        "chat_marks",
        sa.Column("thread_id", ID, nullable=False),
        sa.Column("written_on", NAME, nullable=False),
        sa.Column("reader", NAME, nullable=False),
        sa.Column("account_id", ID, nullable=True),
        sa.Column("second", sa.BigInteger(), nullable=False),
        sa.Column("up_to", NAME, nullable=False),
        sa.Column("read_at", sa.BigInteger(), nullable=False),
        sa.Column("is_on_its_way", sa.Boolean(), nullable=False),
        sa.Column("quiet_until", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("chat_marks_account_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["threads.id"], name=op.f("chat_marks_thread_id_fkey")
        ),
        sa.PrimaryKeyConstraint("thread_id", "written_on", "reader", name=op.f("chat_marks_pkey")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("chat_marks_account_id_idx"), "chat_marks", ["account_id"], unique=False)

    op.create_table(
        "direct_chats",
        sa.Column("thread_id", ID, autoincrement=False, nullable=False),
        sa.Column("pair", NAME, nullable=False),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("wire_id", NAME, nullable=False),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["threads.id"], name=op.f("direct_chats_thread_id_fkey")
        ),
        sa.PrimaryKeyConstraint("thread_id", name=op.f("direct_chats_pkey")),
        sa.UniqueConstraint("pair", "generation", name=op.f("direct_chats_pair_generation_key")),
    )

    op.create_table(
        "drafts",
        sa.Column("id", NAME, nullable=False),
        sa.Column("account_id", ID, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("updated_at", sa.BigInteger(), nullable=False),
        sa.Column("thread_id", NAME, nullable=True),
        sa.Column("send_at", sa.BigInteger(), nullable=True),
        sa.Column("timer_id", ID, nullable=True),
        sa.Column("error", JSON, nullable=True),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("file_ids", JSON, nullable=False),
        sa.Column("recipients", JSON, nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("body_html", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("drafts_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("drafts_pkey")),
    )
    op.create_index("drafts_order_idx", "drafts", ["account_id", "updated_at", "id"], unique=False)

    op.create_table(
        "feeds",
        sa.Column("account_id", ID, autoincrement=False, nullable=False),
        sa.Column("latest", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("feeds_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("account_id", name=op.f("feeds_pkey")),
    )

    op.create_table(
        "files",
        sa.Column("id", NAME, nullable=False),
        sa.Column("holder", NAME, nullable=False),
        sa.Column("holder_id", ID, nullable=True),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("federation_id", NAME, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("media_type", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("sha256", NAME, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["sha256"], ["blobs.sha256"], name=op.f("files_sha256_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("files_pkey")),
    )
    op.create_index(
        op.f("files_holder_holder_id_idx"), "files", ["holder", "holder_id"], unique=False
    )
    op.create_index(op.f("files_sha256_idx"), "files", ["sha256"], unique=False)

    op.create_table(
        "folder_counts",
        sa.Column("account_id", ID, nullable=False),
        sa.Column("folder", NAME, nullable=False),
        sa.Column("total", sa.BigInteger(), nullable=False),
        sa.Column("unread", sa.BigInteger(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("folder_counts_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("account_id", "folder", name=op.f("folder_counts_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "known_clients",
        sa.Column("account_id", ID, nullable=False),
        sa.Column("network", NAME, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("known_clients_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("account_id", "network", name=op.f("known_clients_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "labels",
        sa.Column("account_id", ID, nullable=False),
        sa.Column("shelf", NAME, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("color", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("labels_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("account_id", "shelf", name=op.f("labels_pkey")),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "link_tokens",
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.Column("link_id", ID, nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["link_id"], ["links.id"], name=op.f("link_tokens_link_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("token_hash", name=op.f("link_tokens_pkey")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("link_tokens_link_id_idx"), "link_tokens", ["link_id"], unique=False)

    op.create_table(
        "mailboxes",
        sa.Column("account_id", ID, autoincrement=False, nullable=False),
        sa.Column("address", NAME, nullable=False),
        sa.Column("real_email", NAME, nullable=False),
        sa.Column("hash", NAME, nullable=False),
        sa.Column("record_id", NAME, nullable=False),
        sa.Column("state", NAME, nullable=False),
        sa.Column("inviter", NAME, nullable=True),
        sa.Column("moved_to", NAME, nullable=True),
        sa.Column("told_by", NAME, nullable=True),
        sa.Column("moved_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("mailboxes_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("account_id", name=op.f("mailboxes_pkey")),
        sa.UniqueConstraint("address", name=op.f("mailboxes_address_key")),
    )
    op.create_index(op.f("mailboxes_hash_idx"), "mailboxes", ["hash"], unique=False)

    op.create_table(
        "meeting_answers",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("meeting_id", ID, nullable=False),
        sa.Column("attendee", NAME, nullable=False),
        sa.Column("occurrence", sa.BigInteger(), nullable=True),
        sa.Column("answer", NAME, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("answered_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["meeting_id"], ["meetings.id"], name=op.f("meeting_answers_meeting_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("meeting_answers_pkey")),
    )
    op.create_index(
        op.f("meeting_answers_meeting_id_attendee_answered_at_idx"),
        "meeting_answers",
        ["meeting_id", "attendee", "answered_at"],
        unique=False,
    )

    op.create_table(
        "meeting_revisions",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("meeting_id", ID, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("stored_at", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("organizer_name", sa.Text(), nullable=False),
        sa.Column("attendees", JSON, nullable=False),
        sa.Column("readers", JSON, nullable=False),
        sa.Column("schedule", sa.Text(), nullable=False),
        sa.Column("document", JSON, nullable=False),
        sa.ForeignKeyConstraint(
            ["meeting_id"], ["meetings.id"], name=op.f("meeting_revisions_meeting_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("meeting_revisions_pkey")),
    )
    op.create_index(
        op.f("meeting_revisions_meeting_id_number_idx"),
        "meeting_revisions",
        ["meeting_id", "number"],
        unique=True,
    )

    op.create_table(
        "meeting_seats",
        sa.Column("meeting_id", ID, nullable=False),
        sa.Column("account_id", ID, nullable=False),
        sa.Column("address", NAME, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("cancelled", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("awaited", sa.Boolean(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("single", sa.Boolean(), nullable=False),
        sa.Column("starts_at", sa.BigInteger(), nullable=False),
        sa.Column("ends_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("meeting_seats_account_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["meeting_id"], ["meetings.id"], name=op.f("meeting_seats_meeting_id_fkey")
        ),
        sa.PrimaryKeyConstraint("meeting_id", "account_id", name=op.f("meeting_seats_pkey")),
    )
    op.create_index(
        "meeting_seats_agenda_idx",
        "meeting_seats",
        ["account_id", "single", "starts_at", "ends_at"],
        unique=False,
    )
    op.create_index(
        "meeting_seats_awaited_idx",
        "meeting_seats",
        ["account_id", "awaited", "hidden", "single", "starts_at", "meeting_id", "ends_at"],
        unique=False,
    )

    op.create_table(
        "messages",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("thread_id", ID, nullable=False),
        sa.Column("arrival", sa.Integer(), nullable=False),
        sa.Column("second", sa.BigInteger(), nullable=False),
        sa.Column("federation_id", NAME, nullable=False),
        sa.Column("origin", NAME, nullable=False),
        sa.Column("shares_id", sa.Boolean(), nullable=False),
        sa.Column("sent_at", sa.BigInteger(), nullable=False),
        sa.Column("sender", NAME, nullable=False),
        sa.Column("sender_name", sa.Text(), nullable=False),
        sa.Column("author_id", ID, nullable=True),
        sa.Column("notice", sa.Boolean(), nullable=False),
        sa.Column("change", JSON, nullable=True),
        sa.Column("has_files", sa.Boolean(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("erased", sa.Boolean(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("body_html", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["threads.id"], name=op.f("messages_thread_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("messages_pkey")),
        sa.UniqueConstraint(
            "thread_id",
            "federation_id",
            "origin",
            name=op.f("messages_thread_id_federation_id_origin_key"),
        ),
    )
    op.create_index(
        "messages_order_idx",
        "messages",
        ["thread_id", "second", "federation_id", "origin"],
        unique=False,
    )

    op.create_table(
        "notifications",
        sa.Column("account_id", ID, autoincrement=False, nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("through", sa.BigInteger(), nullable=False),
        sa.Column("quiet_until", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("notifications_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("account_id", name=op.f("notifications_pkey")),
    )

    op.create_table(
        "own_claims",
        sa.Column("account_id", ID, nullable=False),
        sa.Column("registrar", NAME, nullable=False),
        sa.Column("hash", NAME, nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("own_claims_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("account_id", "registrar", "hash", name=op.f("own_claims_pkey")),
        info={"outlives_account": True},
        sqlite_with_rowid=False,
    )

    op.create_table(
        "second_factors",
        sa.Column("account_id", ID, autoincrement=False, nullable=False),
        sa.Column("sealed_secret", sa.LargeBinary(), nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("last_step", sa.BigInteger(), nullable=False),
        sa.Column("recovery_hashes", JSON, nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("second_factors_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("account_id", name=op.f("second_factors_pkey")),
    )

    op.create_table(
        "sessions",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.Column("account_id", ID, nullable=False),
        sa.Column("scopes", NAME, nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("ip", sa.Text(), nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("sessions_account_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("sessions_pkey")),
        sa.UniqueConstraint("token_hash", name=op.f("sessions_token_hash_key")),
    )
    op.create_index(op.f("sessions_account_id_idx"), "sessions", ["account_id"], unique=False)

    op.create_table(
        "views",
        sa.Column("thread_id", ID, nullable=False),
        sa.Column("account_id", ID, nullable=False),
        sa.Column("address", NAME, nullable=False),
        sa.Column("folder", NAME, nullable=False),
        sa.Column("active_at", sa.BigInteger(), nullable=False),
        sa.Column("dated", sa.BigInteger(), nullable=False),
        sa.Column("unread", sa.Boolean(), nullable=False),
        sa.Column("read_through", sa.Integer(), nullable=False),
        sa.Column("last_incoming", sa.Integer(), nullable=False),
        sa.Column("wrote", sa.Boolean(), nullable=False),
        sa.Column("starred", sa.Boolean(), nullable=False),
        sa.Column("muted", sa.Boolean(), nullable=False),
        sa.Column("snoozed_until", sa.BigInteger(), nullable=True),
        sa.Column("labels", JSON, nullable=True),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("visible_through", sa.Integer(), nullable=True),
        sa.Column("last_seen", sa.Text(), nullable=True),
        sa.Column("in_sent", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("views_account_id_fkey")
        ),
        sa.ForeignKeyConstraint(["thread_id"], ["threads.id"], name=op.f("views_thread_id_fkey")),
        sa.PrimaryKeyConstraint("thread_id", "account_id", name=op.f("views_pkey")),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "views_folder_idx",
        "views",
        ["account_id", "folder", "active_at", "thread_id", "unread"],
        unique=False,
    )
    op.create_index(
        "views_sent_idx",
        "views",
        ["account_id", "active_at", "thread_id"],
        unique=False,
        sqlite_where=sa.text("in_sent = 1"),
        postgresql_where=sa.text("in_sent"),
    )

    op.create_table(
        "deliveries",
        sa.Column("message_id", ID, nullable=False),
        sa.Column("destination", NAME, nullable=False),
        sa.Column("state", NAME, nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("recipients", JSON, nullable=False),
        sa.Column("refused", JSON, nullable=True),
        sa.Column("covered", JSON, nullable=True),
        sa.Column("bounced", JSON, nullable=True),
        sa.ForeignKeyConstraint(
            ["message_id"], ["messages.id"], name=op.f("deliveries_message_id_fkey")
        ),
        sa.PrimaryKeyConstraint("message_id", "destination", name=op.f("deliveries_pkey")),
        sqlite_with_rowid=False,
    )


def downgrade() -> None:
    op.drop_table("deliveries")
    op.drop_table("views")
    op.drop_table("sessions")
    op.drop_table("second_factors")
    op.drop_table("own_claims")
    op.drop_table("notifications")
    op.drop_table("messages")
    op.drop_table("meeting_seats")
    op.drop_table("meeting_revisions")
    op.drop_table("meeting_answers")
    op.drop_table("mailboxes")
    op.drop_table("link_tokens")
    op.drop_table("labels")
    op.drop_table("known_clients")
    op.drop_table("folder_counts")
    op.drop_table("files")
    op.drop_table("feeds")
    op.drop_table("drafts")
    op.drop_table("direct_chats")
    op.drop_table("chat_marks")
    op.drop_table("chat_failures")
    op.drop_table("calendar_feeds")
    op.drop_table("blocks")
    op.drop_table("audit_events")
    op.drop_table("attempts")
    op.drop_table("addresses")
    op.drop_table("unindexed")
    op.drop_table("unheld")
    op.drop_table("tickets")
    op.drop_table("threads")
    op.drop_table("shelves")
    op.drop_table("receipts")
    op.drop_table("rate_windows")
    op.drop_table("peers")
    op.drop_table("pauses")
    op.drop_table("own_keys")
    op.drop_table("opt_outs")
    op.drop_table("nonces")
    op.drop_table("milestones")
    op.drop_table("meetings")
    op.drop_table("links")
    op.drop_table("jobs")
    op.drop_table("imported_ids")
    op.drop_table("first_answers")
    op.drop_table("contacts")
    op.drop_table("claims")
    op.drop_table("changes")
    op.drop_table("blocked_peers")
    op.drop_table("blobs")
    op.drop_table("bindings")
    op.drop_table("accounts")
