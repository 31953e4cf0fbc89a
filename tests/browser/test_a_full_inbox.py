"""An inbox with a bit of everything. With SCREENSHOTS set, it is the picture in the README."""

from playwright.sync_api import expect

from tests.browser.pictures import harbour_png

OLDER_MAIL = [
    (
        "priya",
        "Minutes of the March meeting",
        "Agreed: new moorings first, the clubhouse roof after.",
        "Committee",
    ),
    ("jonas", "Chandlery order 4417", "The shackles are in. The rope follows on Thursday.", None),
    (
        "mei",
        "Junior sailing: summer dates",
        "Six Saturdays from 12 June, if the safety boat is free.",
        None,
    ),
    (
        "tomas",
        "Insurance renewal",
        "Same cover as last year, and four percent cheaper.",
        "Committee",
    ),
    (
        "priya",
        "Lunch on Friday?",
        "The place by the lock has opened again. Half past twelve?",
        None,
    ),
    (
        "jonas",
        "Crane booking for lift-in",
        "We have it from seven until noon. Heaviest boats first.",
        "Harbour",
    ),
    (
        "mei",
        "Photographs from the regatta",
        "Picked the best forty. The finish line one is my favourite.",
        None,
    ),
]


def test_a_full_inbox(visit, network):
    club, port = network.add("sailing.test"), network.add("harbour.test")
    alice = club.person("alice", name="Alice Moreau")
    people = {
        "priya": club.person("priya", name="Priya Nair"),
        "mei": club.person("mei", name="Mei Tanaka"),
        "jonas": port.person("jonas", name="Jonas Berg"),
        "tomas": port.person("tomas", name="Tomás Reyes"),
    }
    for name, color in {"Committee": "#8a63d2", "Harbour": "#3f7fd9"}.items():
        alice.call("POST", "/labels", {"name": name, "color": color})
    for number, (writer, subject, body, label) in enumerate(OLDER_MAIL):
        thread = people[writer].write(alice, subject=subject, body=body)
        network.drain()
        alice.patch(thread, unread=number > 4, starred=number == 3, labels=[label] if label else [])
        network.pass_time(minutes=17 + 9 * number)

    tomas = people["tomas"]
    question = "Could the club have the four berths on the east pontoon from April?"
    thread = alice.write(tomas, subject="Berths on the east pontoon", body=question)
    network.drain()
    network.pass_time(minutes=25)
    files = [
        tomas.upload("east-pontoon.png", harbour_png()),
        tomas.upload("Berth permit.pdf", b"%PDF" * 46_000),
    ]
    answer = "They are yours from the 1st. Here is the view from berth 12, and the permit to sign."
    tomas.reply(thread, answer, attachments=[file["id"] for file in files])
    network.drain()
    network.pass_time(minutes=8)
    alice.invite(thread, people["priya"])
    alice.reply(thread, "Wonderful, thank you. Priya signs for the club, so I have added her.")
    alice.patch(thread, labels=["Harbour"])

    hers = visit(alice, f"/inbox/{thread}", device_scale_factor=1.5)
    expect(hers.page).to_have_title("(2) Berths on the east pontoon · Threadpost")
    expect(hers.rows).to_have_count(8)
    expect(hers.reader).to_contain_text("Delivered to priya@sailing.test and tomas@harbour.test")
    expect(hers.page.get_by_alt_text("east-pontoon.png")).to_have_js_property("naturalWidth", 480)
    hers.check_screen("full-thread")
    hers.press("u")
    hers.check_screen("full-inbox")
