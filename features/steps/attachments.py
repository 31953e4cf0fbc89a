"""Files, as people download them and as Domains store them."""

from hashlib import sha256

from features.world.phrases import outcome
from features.world.tables import assert_rows


@outcome('{names:People} can download "{file:Text}" from "{subject:Text}" unchanged')
def download(context, names, file, subject):
    expected, seen = [], []
    for name in names:
        person = context.cast[name]
        files = [each for message in person.messages(subject) for each in message["attachments"]]
        expected.append(_described(name, context.files[file]))
        seen += [
            _described(name, person.request("GET", f"/attachments/{each['id']}").content)
            for each in files
            if each["name"] == file
        ]
    assert_rows(["person", "bytes", "sha256"], expected, seen, title=f"{file}:")


@outcome('"{file:Text}" is stored nowhere')
@outcome('"{file:Text}" is stored once on {domains:Domains}, and nowhere else')
def stored(context, file, domains=()):
    content = context.files[file]
    expected = [{"Domain": domain, "blobs": 1, "bytes": len(content)} for domain in domains]
    seen = [
        context.cast.admin(domain).get("/storage", sha256=sha256(content).hexdigest())
        | {"Domain": domain}
        for domain in context.cast.running_domains
    ]
    assert_rows(["Domain", "blobs", "bytes"], expected, [row for row in seen if row["blobs"]])


def _described(name, content):
    return {"person": name, "bytes": len(content), "sha256": sha256(content).hexdigest()[:16]}
