"""What becomes of a held delivery: its recipients are moved or refused, or it waits on (8.2)."""

from collections.abc import Sequence

from msgspec.structs import replace

from threadpost.core.ids import new_row_id
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job, envelope_job
from threadpost.outbox.outcomes import Outcome, Report, Verdict
from threadpost.protocol.registrar import Canonical, move_of
from threadpost.protocol.roster import Change
from threadpost.registrar.sponsor import NOT_FEDERATED, Finding
from threadpost.threads.conversation import MAIL
from threadpost.threads.ledger import open_ledger
from threadpost.threads.settle import Case, open_cases
from threadpost.threads.write import write


def redirect(tx: Transaction, reports: Sequence[Report]) -> None:
    with open_ledger(tx) as ledger:
        for case, outcome in open_cases(ledger, reports):
            if outcome.answer.get("federated"):
                _send_after_all(case)
            elif outcome.verdict is Verdict.DONE:
                _act_on(case, outcome.answer["findings"])
            elif outcome.is_final:
                _give_up(case, outcome)
            elif case.delivery.state == "held" and outcome.error != "awaiting_sponsor":
                case.delivery.error = outcome.error


def _act_on(case: Case, findings: dict[str, Finding]) -> None:
    roster, own = case.conversation.roster, case.ledger.tx.settings.domain
    findings = findings | _become_sponsor(case, findings)
    moves = {
        address: where
        for address, where in findings.items()
        if isinstance(where, Canonical) and roster.may_refuse(own, address)
    }
    if moves:
        write(case.ledger, case.conversation, None, None, move_of(moves))
    failures: dict[str, tuple[Outcome, list[str]]] = {}
    for address in case.named:
        is_refused = roster.state_of(address) == "refused" and roster.follow(address) == address
        finding = findings.get(address, NOT_FEDERATED if is_refused else None)
        if isinstance(finding, Outcome):
            failures.setdefault(str(finding.error), (finding, []))[1].append(address)
    for outcome, addresses in failures.values():
        case.mark_unknown(addresses, str(outcome.error))
        _tell_author(case, outcome, addresses)
    if waiting := [one for one in _members(case) if one not in findings]:
        case.ledger.dispatch.jobs.append(_successor(case.job, waiting))
    elif case.delivery.state == "held":
        case.delivery.state, case.delivery.error = "failed", "not_federated"


def _become_sponsor(case: Case, findings: dict[str, Finding]) -> dict[str, Finding]:
    """Only a sponsor may move an address, so the author adds those that a plain peer added.

    An author who has left can add nobody. Returns the findings that then take their place.
    """
    ledger, conversation = case.ledger, case.conversation
    others = tuple(
        address
        for address in _members(case)
        if isinstance(findings.get(address), Canonical)
        and not conversation.roster.is_sponsor(ledger.tx.settings.domain, address)
    )
    if not others:
        return {}
    author = ledger.people[str(case.job.address)]
    view = ledger.views[conversation.id].get(author.id) if author else None
    if view is None or not view.is_member:
        return dict.fromkeys(others, NOT_FEDERATED)
    write(ledger, conversation, author, None, Change(added=others))
    return {}


def _give_up(case: Case, outcome: Outcome) -> None:
    """Like any delivery past its budget, it is owed for 30 days more (6.4)."""
    members = _members(case)
    if case.delivery.state == "held":
        case.delivery.state, case.delivery.error = "failed", outcome.error
    _tell_author(case, outcome, members)
    if members and outcome.error == "timed_out" and not case.job.owed:
        owed = replace(_successor(case.job, members), owed=True, failing_since=case.ledger.tx.now)
        case.ledger.dispatch.jobs.append(owed)


def _send_after_all(case: Case) -> None:
    job, delivery = case.job, case.delivery
    if delivery.state in ("held", "failed") and _members(case):
        delivery.state, delivery.error, delivery.covered = "queued", None, None
        payload = {name: value for name, value in job.payload.items() if name != "snapshot"}
        size = job.payload["size"]
        again = envelope_job(case.ledger.tx, MAIL, str(job.peer), job.address, payload, size)
        case.ledger.dispatch.jobs.append(again)


def _tell_author(case: Case, outcome: Outcome, addresses: list[str]) -> None:
    """The bounce names the envelope that found no Domain."""
    job = replace(case.job, envelope_id=case.job.payload["envelope_id"])
    replace(case, job=job).tell_author(outcome, addresses, str(outcome.error))


def _members(case: Case) -> list[str]:
    return [one for one in case.named if case.conversation.roster.state_of(one) == "member"]


def _successor(job: Job, addresses: list[str]) -> Job:
    return replace(job, id=new_row_id(), payload=job.payload | {"recipients": addresses})
