"""The public application: the JSON API and the federation endpoints."""

from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.middleware.cors import CORSMiddleware
from sqlalchemy import literal, select

from threadpost.accounts.gate import bearer_token
from threadpost.accounts.routes import router as accounts
from threadpost.accounts.sessions import find_session, hash_token
from threadpost.chat.routes import router as chats
from threadpost.core.api import API_PREFIX, Db
from threadpost.core.bodies import JsonLimit
from threadpost.core.database import Database
from threadpost.core.express import Express
from threadpost.core.problems import answer_with_problems
from threadpost.federation.authenticate import Doorkeeper
from threadpost.federation.registrar_routes import router as registrars
from threadpost.federation.routes import router as federation
from threadpost.files.store import BlobStore
from threadpost.mailbox.routes import router as mailbox
from threadpost.meetings.routes import router as meetings
from threadpost.peers.directory import Directory
from threadpost.reference.routes import router as reference
from threadpost.registrar.routes import router as invitations
from threadpost.signup.routes import router as signup
from threadpost.threads.routes import router as threads
from threadpost.threads.schemas import MAX_COMPOSE_BYTES
from threadpost.web.routes import router as web

# Routes are tried in order, so the busiest come first.
_API_ROUTERS = (
    threads,
    chats,
    mailbox,
    meetings,
    accounts,
    signup,
    invitations,
)


def create_app(db: Database, blob_store: BlobStore, directory: Directory) -> FastAPI:
    app = FastAPI(
        title="Threadpost",
        version=version("threadpost"),
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.database = db
    app.state.blob_store = blob_store
    app.state.directory = directory
    app.state.doorkeeper = Doorkeeper(db, directory)
    app.add_middleware(
        Express, [("", federation), *((API_PREFIX, router) for router in _API_ROUTERS), ("", web)]
    )
    app.add_middleware(JsonLimit, MAX_COMPOSE_BYTES, _is_signed_in)
    _allow_origins(app, db.settings.cors_origins)
    app.include_router(federation)
    for router in _API_ROUTERS:
        app.include_router(router, prefix=API_PREFIX)
    app.include_router(registrars)
    app.add_api_route("/healthz", _check_health, include_in_schema=False)
    app.include_router(reference)
    app.include_router(web)
    answer_with_problems(app)
    return app


def _allow_origins(app: FastAPI, origins: list[str]) -> None:
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=[origin.rstrip("/") for origin in origins],
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Content-Disposition", "Content-Range", "ETag", "Retry-After"],
        )


async def _is_signed_in(request: Request) -> bool:
    db: Database = request.app.state.database
    return await db.recall(find_session, hash_token(bearer_token(request))) is not None


async def _check_health(db: Db) -> dict[str, str]:
    await db.read(lambda tx: tx.scalar(select(literal(1))))
    return {"status": "ok"}
