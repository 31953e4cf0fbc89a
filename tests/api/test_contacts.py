from tests.support.person import problem
from threadpost.mailbox.search.index import rebuild_index


def suggested(person, q="", **query):
    return [one["address"].split("@")[0] for one in person.items("/contacts", q=q, **query)]


def test_those_written_to_come_first_and_then_the_most_recent(a, alice, ann):
    zoe, max_ = a.person("zoe"), a.person("max")
    alice.write(ann)
    zoe.write(alice)
    max_.write(alice)
    assert suggested(alice) == suggested(alice, limit=1) == ["ann", "max", "zoe"]
    assert [one["written_to"] for one in alice.items("/contacts")] == [True, False, False]
    assert suggested(ann) == ["alice"]


def test_any_word_of_the_name_or_address_completes(a, alice, ann):
    a.person("z.berg", name="Zoë Ångström 鈴木一郎").write(alice, ann)
    for typed in ("zo", "ANGS", "ång zo", "z.b", "z.berg@a.t", "berg", "鈴木", "一"):
        assert suggested(alice, typed) == ["z.berg"], typed
    assert suggested(alice, "erg") == suggested(alice, "zo%x\0") == []
    assert alice.items("/contacts", q="zo")[0]["name"] == "Zoë Ångström 鈴木一郎"
    assert suggested(alice, "ann") == ["ann"]


def test_someone_who_left_learns_of_nobody_who_came_later(a, alice, ann):
    thread = alice.write(ann)
    ann.leave(thread)
    alice.invite(thread, a.person("zoe"))
    alice.reply(thread)
    assert suggested(ann) == ["alice"]


def test_a_removed_contact_returns_only_with_newer_mail(a, alice, ann):
    alice.write(ann)
    alice.call("DELETE", "/contacts/Ann@a.test")
    with a.db.transaction() as tx:
        rebuild_index(tx)
    assert suggested(alice) == []
    assert problem(alice.http.delete("/contacts/ann@a.test")) == (404, "not_found", None)
    ann.write(alice)
    assert suggested(alice) == ["ann"]
