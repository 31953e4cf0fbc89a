"""The admin API and `/metrics`, which listen on a port of their own."""

import secrets
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response

from threadpost.accounts.gate import bearer_token, unauthorized
from threadpost.admin.routes import router
from threadpost.admin.token import ADMIN_TOKEN_FILE, METRICS_TOKEN_FILE, ensure_token
from threadpost.admin.traffic import Traffic
from threadpost.core.database import Database
from threadpost.core.problems import answer_with_problems
from threadpost.core.settings import MIB
from threadpost.peers.directory import Directory


def create_admin_app(db: Database, directory: Directory, traffic: Traffic) -> FastAPI:
    folder = db.settings.data_dir
    app = FastAPI(title="Threadpost admin", docs_url=None, redoc_url=None, max_body_size=MIB)
    app.state.database, app.state.directory = db, directory
    app.include_router(router, dependencies=[_needs_token(folder / ADMIN_TOKEN_FILE)])

    @app.get("/metrics", dependencies=[_needs_token(folder / METRICS_TOKEN_FILE)])
    async def get_metrics() -> Response:
        from threadpost.admin.metrics import show_metrics  # its library costs memory

        return await show_metrics(db, traffic)

    answer_with_problems(app)
    return app


def _needs_token(file: Path) -> Any:
    token = ensure_token(file)

    async def check_token(request: Request) -> None:
        if not secrets.compare_digest(bearer_token(request).encode(), token.encode()):
            raise unauthorized()

    return Depends(check_token)
