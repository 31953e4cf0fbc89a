"""How far a message has got."""


def delivery(author, thread):
    """The state and error of a thread's first message, which has one recipient."""
    [one] = author.messages(thread)[0]["delivery"]
    return one["state"], one["error"]
