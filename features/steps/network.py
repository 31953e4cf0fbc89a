"""Faults between Domains. Each meets only the requests that carry this story's mail."""

from behave import step

from features.world.phrases import outcome


@step("{domain:Domain} takes requests and never answers")
def hang(context, domain):
    _arm(context, domain, "hang")


@step("the next answer of {domain:Domain} is lost")
def lose_answer(context, domain):
    _arm(context, domain, "lose_answer", times=1)


@step("every request to {domain:Domain} arrives twice")
def duplicate(context, domain):
    _arm(context, domain, "duplicate")


@step("{domain:Domain} answers {answer:Answer} to everything")
@step('{domain:Domain} answers {answer:Answer} to "{containing:Text}"')
def refuse(context, domain, answer, **scope):
    _arm(context, domain, "refuse", **_refusal(answer), **scope)


@step("{domain:Domain} answers {answer:Answer} once")
@step("{domain:Domain} answers {answer:Answer} once, asking for {retry_after:Duration}")
def refuse_once(context, domain, answer, **wait):
    _arm(context, domain, "refuse", times=1, **_refusal(answer), **wait)


@step("{domains:Domains} recover")
@step("{domains:Domains} recovers")
def recover(context, domains):
    for domain in domains:
        _disarm(context, domain)


@outcome("a request has met the fault at {domain:Domain}")
def fault_met(context, domain):
    assert context.stack.proxy.hits(context.faults[domain]), f"Nothing was sent to {domain}."


@outcome("{domain:Domain} was left alone for {seconds:Duration} after its 429")
def left_alone(context, domain, seconds):
    requests = context.stack.proxy.exchanges(domain, containing=context.cast.token)
    refusal = next(request for request in requests if request.status == 429)
    later = [request.at - refusal.at for request in requests if request.number > refusal.number]
    assert min(later) >= seconds, f"It was asked again after {min(later):.0f} seconds."


def _refusal(answer):
    status, _, error = answer.partition(" ")
    return {"status": int(status), "error": error or None}


def _arm(context, domain, action, **fault):
    """A Domain has one fault at a time."""
    _disarm(context, domain)
    fault = {"containing": context.cast.token} | fault
    context.faults[domain] = context.stack.proxy.arm(action, context.cast.domain(domain), **fault)
    context.exit_stack.callback(_disarm, context, domain)


def _disarm(context, domain):
    if domain in context.faults:
        context.stack.proxy.disarm(context.faults.pop(domain))
