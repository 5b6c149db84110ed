"""The web application: the API under /api, and the pages everywhere else."""

from importlib.metadata import version

from fastapi import FastAPI

from antecede.api import confidence, datasets, experiments, networks
from antecede.api.errors import PROBLEMS, handle_errors
from antecede.config import Config
from antecede.services.broker import Broker
from antecede.store.database import Sessions

_RESOURCES = (datasets, networks, confidence, experiments)


def create_api() -> FastAPI:
    """The routes alone, which is enough to describe them."""
    app = FastAPI(
        title="Antecede",
        version=version("antecede"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        responses=PROBLEMS,
        generate_unique_id_function=lambda route: route.name,
    )
    for resource in _RESOURCES:
        app.include_router(resource.router, prefix="/api")
    handle_errors(app)
    return app


def create_app(config: Config, sessions: Sessions, broker: Broker) -> FastAPI:
    app = create_api()
    app.state.config = config
    app.state.sessions = sessions
    app.state.broker = broker
    return app
