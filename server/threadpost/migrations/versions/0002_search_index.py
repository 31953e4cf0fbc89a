"""The search index."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
FIELDS = ("subject", "sender", "recipients", "filenames", "marks")

ON_SQLITE = (
    f"""CREATE VIRTUAL TABLE search_words USING fts5(
        {", ".join(FIELDS)}, body, content = '', columnsize = 0, tokenize = ascii
    )""",
    "CREATE VIRTUAL TABLE search_words_terms USING fts5vocab(search_words, instance)",
    # Merging eight segments at a time, rather than four, rewrites each word less often.
    "INSERT INTO search_words (search_words, rank) VALUES ('automerge', 8)",
    "INSERT INTO search_words (search_words, rank) VALUES ('hashsize', 4194304)",
)
ON_POSTGRES = (
    """CREATE TABLE search_words (
        id bigint PRIMARY KEY, text text COLLATE "C" NOT NULL, instead text COLLATE "C"
    ) WITH (toast_tuple_target = 8160)""",
    """CREATE INDEX search_words_lexemes_idx ON search_words USING gin (
        array_to_tsvector(string_to_array(btrim(coalesce(instead, text)), ' '))
    )""",
    """CREATE TABLE search_words_readers (
        reader text COLLATE "C", id bigint, thread_id bigint NOT NULL,
        PRIMARY KEY (reader, id) INCLUDE (thread_id)
    )""",
    # Compressing a row that fits on a page costs more than storing and indexing it.
    "ALTER TABLE messages SET (toast_tuple_target = 8160)",
)


def upgrade() -> None:
    op.create_table(
        "search_entries",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("message_id", ID, nullable=False),
        sa.Column("thread_id", ID, nullable=False),
        sa.Column("arrival", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in FIELDS),
        sa.PrimaryKeyConstraint("id", name="search_entries_pkey"),
        sa.UniqueConstraint("thread_id", "arrival", name="search_entries_thread_id_arrival_key"),
    )
    for statement in ON_SQLITE if op.get_bind().dialect.name == "sqlite" else ON_POSTGRES:
        op.execute(statement)
    # The index starts empty, so every message is yet to be seen.
    op.execute("DELETE FROM unindexed")
    op.execute("""
        INSERT INTO unindexed (id, thread_id, message_id)
        SELECT id, thread_id, id FROM messages WHERE NOT notice AND NOT erased
    """)


def downgrade() -> None:
    for table in ("search_words_terms", "search_words_readers"):
        op.execute(f"DROP TABLE IF EXISTS {table}")
    op.drop_table("search_words")
    op.drop_table("search_entries")
