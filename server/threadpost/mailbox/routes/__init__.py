"""The mailbox's routes, a file for each resource."""

from fastapi import APIRouter

from threadpost.mailbox.contacts import routes as contacts
from threadpost.mailbox.routes import changes, drafts, files, folders, labels, people, threads

router = APIRouter()
for part in (threads, changes, folders, files, drafts, labels, people, contacts):
    router.include_router(part.router)
