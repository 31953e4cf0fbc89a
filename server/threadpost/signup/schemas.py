from threadpost.core.api import ResponseBody


class DomainInfo(ResponseBody):
    domain: str
    signup: bool
    password_reset: bool
