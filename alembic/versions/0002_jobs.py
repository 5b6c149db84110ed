"""Jobs and their kinds, settings shared by a group, one bootstrap per run, and sign-outs."""

import sqlalchemy as sa

from alembic import op

revision = "0002"
down_revision = "0001"

_LISTED = ("created_at", "id", "dataset_id", "algorithm", "name", "status")
_SORTED = ("score", "arc_count", "evaluations", "seconds")


def upgrade() -> None:
    _create_tables()
    _keep_one_bootstrap_per_run()
    _change_runs()


def _create_tables() -> None:
    op.create_table(
        "shared_settings",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("experiment_id", sa.Text(), nullable=True),
        sa.Column("bootstrap_id", sa.Text(), nullable=True),
        sa.Column("settings", sa.JSON(), nullable=False),
        _cascade("shared_settings", "experiment_id", "experiments"),
        _cascade("shared_settings", "bootstrap_id", "bootstraps"),
        sa.PrimaryKeyConstraint("id", name="pk_shared_settings"),
    )
    op.create_index("ix_shared_settings_experiment_id", "shared_settings", ["experiment_id"])
    op.create_index("ix_shared_settings_bootstrap_id", "shared_settings", ["bootstrap_id"])
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("stop_requested", sa.Boolean(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("lost_attempts", sa.Integer(), nullable=False),
        sa.Column("heartbeat", sa.Double(), nullable=True),
        sa.Column("started_at", sa.DateTime(), nullable=True),
        sa.Column("ended_at", sa.DateTime(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("subject_id", sa.Text(), nullable=False),
        sa.Column("dataset_id", sa.Text(), nullable=False),
        sa.Column("share", sa.Double(), nullable=False),
        sa.Column("arguments", sa.JSON(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=True),
        _cascade("jobs", "dataset_id", "datasets"),
        sa.PrimaryKeyConstraint("id", name="pk_jobs"),
        sa.UniqueConstraint("kind", "subject_id", name="uq_jobs_kind_subject_id"),
    )
    op.create_index("ix_jobs_dataset_id", "jobs", ["dataset_id"])
    op.create_index("ix_jobs_status_kind_created_at", "jobs", ["status", "kind", "created_at"])
    op.create_table(
        "sign_outs",
        sa.Column("seal", sa.Text(), nullable=False),
        sa.Column("expiry", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("seal", name="pk_sign_outs"),
    )


def _cascade(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column], [f"{target}.id"], name=f"fk_{table}_{column}", ondelete="CASCADE"
    )


def _keep_one_bootstrap_per_run() -> None:
    """A double click could start two, and only the newer was ever shown."""
    hidden = """
        SELECT older.id FROM bootstraps older JOIN bootstraps newer ON newer.run_id = older.run_id
        WHERE (newer.created_at, newer.id) > (older.created_at, older.id)
    """
    # Deletes do not cascade in SQLite during a migration.
    members = f"FROM runs WHERE bootstrap_id IN ({hidden})"
    op.execute(f"DELETE FROM events WHERE run_id IN (SELECT id {members})")
    op.execute(f"DELETE {members}")
    op.execute(f"DELETE FROM bootstraps WHERE id IN ({hidden})")
    op.drop_index("ix_bootstraps_run_id", "bootstraps")
    op.create_index("ix_bootstraps_run_id", "bootstraps", ["run_id"], unique=True)


def _change_runs() -> None:
    for index in (
        "listed",
        "status_priority_created_at_position",
        "dataset_id_priority_created_at",
        "experiment_id_status",
        "bootstrap_id_status",
    ):
        op.drop_index(f"ix_runs_{index}", "runs")
    # SQLite reads a row from its start, so the new columns go before the large ones.
    early = {"insert_before": "settings"} if op.get_bind().dialect.name == "sqlite" else {}
    with op.batch_alter_table("runs", recreate="always" if early else "never") as runs:
        runs.alter_column("priority", new_column_name="kind", type_=sa.Text())
        runs.add_column(sa.Column("shared_settings_id", sa.Text(), nullable=True), **early)
        for flag in ("catching_up", "stand_in"):
            runs.add_column(
                sa.Column(flag, sa.Boolean(), nullable=False, server_default=sa.false()), **early
            )
        runs.add_column(sa.Column("version", sa.Text(), nullable=True), **early)
        runs.create_foreign_key(
            "fk_runs_shared_settings_id",
            "shared_settings",
            ["shared_settings_id"],
            ["id"],
            ondelete="CASCADE",
        )
    op.execute("""
        UPDATE runs SET
            kind = CASE kind WHEN '0' THEN 'search' WHEN '1' THEN 'bootstrap' ELSE 'experiment' END,
            version = CASE WHEN score IS NOT NULL THEN '0.1.0' END
    """)
    op.create_index("ix_runs_listed", "runs", ["kind", *_LISTED, *_SORTED])
    for columns in (
        ("status", "kind", "created_at"),
        ("dataset_id", "kind", "created_at"),
        ("experiment_id", "status", "position"),
        ("bootstrap_id", "status", "position"),
        ("shared_settings_id",),
    ):
        op.create_index(f"ix_runs_{'_'.join(columns)}", "runs", list(columns))
