"""Queries about datasets."""

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from antecede.store.database import fetch_page
from antecede.store.models import Dataset


def newest_datasets(session: Session, limit: int, offset: int) -> tuple[list[Dataset], int]:
    query = (
        select(Dataset)
        .options(selectinload(Dataset.preparations))
        .order_by(Dataset.created_at.desc(), Dataset.id)
    )
    return fetch_page(session, query, limit, offset)
