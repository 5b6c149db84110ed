"""Each preparation's encoder. Earlier preparations have none, and get theirs from the profile."""

import sqlalchemy as sa

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("preparations", sa.Column("encoder", sa.JSON(none_as_null=True), nullable=True))
