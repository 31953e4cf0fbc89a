"""A client for the JSON API and the admin API, whose failures say who asked for what."""

import httpx


class Refused(AssertionError):
    """An answer that is not a success. `answer` reads like "403 not_a_member"."""

    def __init__(self, who: str, response: httpx.Response) -> None:
        is_json = "json" in response.headers.get("content-type", "")
        code = response.json().get("code", "") if is_json else ""
        self.answer = f"{response.status_code} {code}".strip()
        asked = f"{response.request.method} {response.request.url.path}"
        super().__init__(f"{who}: {asked} was answered {response.status_code} {response.text}")


class Api:
    def __init__(self, http: httpx.Client, who: str, base_url: str, token: str = "") -> None:
        self.http = http
        self.who = who
        self.base_url = base_url
        self.token = token

    def request(self, method: str, path: str, headers=None, **options) -> httpx.Response:
        """Takes the options of httpx, and raises `Refused` unless the answer is a success."""
        authorization = {"authorization": f"Bearer {self.token}"} if self.token else {}
        headers = authorization | (headers or {})
        response = self.http.request(method, self.base_url + path, headers=headers, **options)
        if not response.is_success:
            raise Refused(self.who, response)
        return response

    def get(self, path: str, **query):
        return _parsed(self.request("GET", path, params=query))

    def post(self, path: str, **fields):
        return _parsed(self.request("POST", path, json=fields))

    def patch(self, path: str, **fields):
        return _parsed(self.request("PATCH", path, json=fields))

    def delete(self, path: str):
        return _parsed(self.request("DELETE", path))

    def items(self, path: str, **query) -> list[dict]:
        """Every page of a list."""
        page = self.get(path, **query)
        items = page["items"]
        while page.get("next_cursor"):
            page = self.get(path, **query, cursor=page["next_cursor"])
            items += page["items"]
        return items


def _parsed(response: httpx.Response):
    return response.json() if response.content else None
