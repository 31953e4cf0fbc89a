"""The admin API, which listens on a port of its own."""

import secrets

from fastapi import Depends, FastAPI, Request

from threadpost.accounts.gate import bearer_token, unauthorized
from threadpost.admin.routes import router
from threadpost.admin.token import ADMIN_TOKEN_FILE, ensure_token
from threadpost.core.database import Database
from threadpost.core.problems import answer_with_problems
from threadpost.core.settings import MIB
from threadpost.peers.directory import Directory


def create_admin_app(db: Database, directory: Directory) -> FastAPI:
    token = ensure_token(db.settings.data_dir / ADMIN_TOKEN_FILE)

    async def check_token(request: Request) -> None:
        if not secrets.compare_digest(bearer_token(request).encode(), token.encode()):
            raise unauthorized()

    app = FastAPI(title="Threadpost admin", docs_url=None, redoc_url=None, max_body_size=MIB)
    app.state.database, app.state.directory = db, directory
    app.include_router(router, dependencies=[Depends(check_token)])
    answer_with_problems(app)
    return app
