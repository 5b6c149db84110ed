"""Networks as things of their own, one for each run that was started by itself."""

import sqlalchemy as sa

from alembic import op

revision = "0004"
down_revision = "0003"

_LINKS = {
    "dataset_id": ("datasets", "CASCADE"),
    "preparation_id": ("preparations", "CASCADE"),
    "run_id": ("runs", "CASCADE"),
    "source_run_id": ("runs", "SET NULL"),
}


def upgrade() -> None:
    op.create_table(
        "networks",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=True) for name in _LINKS),
        sa.Column("source_network_id", sa.Text(), nullable=True),
        sa.Column("threshold", sa.Double(), nullable=True),
        sa.Column("arc_count", sa.Integer(), nullable=True),
        sa.Column("labels", sa.JSON(), nullable=True),
        sa.Column("positions", sa.JSON(), nullable=True),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        *(
            sa.ForeignKeyConstraint(
                [name], [f"{table}.id"], name=f"fk_networks_{name}", ondelete=on_delete
            )
            for name, (table, on_delete) in _LINKS.items()
        ),
        sa.PrimaryKeyConstraint("id", name="pk_networks"),
    )
    for name in ("created_at", *_LINKS):
        op.create_index(f"ix_networks_{name}", "networks", [name])
    op.execute(
        "INSERT INTO networks (id, created_at, name, origin, dataset_id, preparation_id, run_id) "
        "SELECT id, created_at, '', 'run', dataset_id, preparation_id, id "
        "FROM runs WHERE kind = 'search'"
    )
