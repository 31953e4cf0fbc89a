from fastapi import APIRouter

from threadpost.core.api import Db
from threadpost.signup.schemas import DomainInfo

router = APIRouter(tags=["Sign-up and real address"])


@router.get("/domain")
async def get_domain(db: Db) -> DomainInfo:
    """What a sign-in page can offer. It needs no token."""
    has_email = db.settings.mail_url is not None
    is_open = has_email and db.settings.signup == "open"
    return DomainInfo(domain=db.settings.domain, signup=is_open, password_reset=has_email)
