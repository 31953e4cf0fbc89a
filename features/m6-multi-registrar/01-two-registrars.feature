@M6
Feature: Two Registrars, one mailbox for each person
  example.com uses 103mail.com, and acme.test uses registrar.test. Each is the other's fallback.

  Background:
    Given Bob, Carol, Pete and Priya have accounts

  @rfc-8.2 @rfc-8.4
  Scenario: Two Domains write to one new address at the same moment
    When at the same moment, these people write to Dave:
      | person | subject  | body                |
      | Bob    | Moorings | Berth nine is free. |
      | Pete   | Regatta  | We start at dawn.   |
    And the queues have drained
    Then the mail of Bob and Pete for Dave waits in one mailbox

    When Dave sets a password with the invitation
    And Dave replies to "Moorings": "I will take it."
    And Dave replies to "Regatta": "Count me in."
    And the queues have drained
    Then everyone sees:
      | person     | subject  | messages | members    |
      | Bob, Dave  | Moorings | 2        | Bob, Dave  |
      | Dave, Pete | Regatta  | 2        | Dave, Pete |
    And the thread "Moorings" reads the same for Bob and Dave
    And the thread "Regatta" reads the same for Dave and Pete
    And no email has left any Domain containing:
      | Moorings   |
      | Berth nine |
      | Regatta    |
      | at dawn    |

  @rfc-8.3 @rfc-8.4 @rfc-8.5
  Scenario: The second Registrar finds the first one's mailbox, and then its claim
    When Bob writes to Dave: "Moorings" with the body "Berth nine is free."
    And the queues have drained
    And Pete writes to Dave: "Regatta" with the body "We start at dawn."
    And the queues have drained
    Then the mail of Bob and Pete for Dave waits in one mailbox, at 103mail.com
    And Dave has been emailed:
      | link       | from        | naming |
      | invitation | 103mail.com | Bob    |
    And 103mail.com answers about Dave's waiting mail:
      | asked by       | answer            | messages |
      | registrar.test | 200               | 2        |
      | acme.test      | 401 not_registrar |          |

    When Dave gets an account on mail.acme.test, with a confirmed real address
    And Dave uses Dave's invitation to name their own account
    And Dave claims with Dave's second link
    And the queues have drained
    And Priya writes to dave@gmail.test: "Crew" with the body "We are one short."
    And the queues have drained
    Then everyone sees:
      | person      | subject  | messages | members     |
      | Bob, Dave   | Moorings | 1        | Bob, Dave   |
      | Dave, Pete  | Regatta  | 1        | Dave, Pete  |
      | Dave, Priya | Crew     | 1        | Dave, Priya |
    And lookups of Dave's real address find:
      | at             | answer | mail goes to |
      | 103mail.com    | 200    | Dave         |
      | registrar.test | 404    |              |
    And no email has left any Domain containing:
      | Moorings   |
      | Berth nine |
      | Regatta    |
      | at dawn    |
      | one short  |

  @serial @outage @rfc-8.1 @rfc-8.2
  Scenario: The fallback takes over, and the two mailboxes become one afterwards
    When Bob writes to Dave: "Moorings" with the body "Berth nine is free."
    And the queues have drained
    And 103mail.com goes down
    And Carol writes to Dave: "Regatta" with the body "We start at dawn."
    Then within 60 seconds the mail of Carol for Dave waits in one mailbox, at registrar.test
    And within 30 seconds Dave has been emailed:
      | link       | from           | naming |
      | invitation | 103mail.com    | Bob    |
      | invitation | registrar.test | Carol  |

    When 103mail.com comes back
    Then within 10 minutes the mail of Bob and Carol for Dave waits in one mailbox, at 103mail.com
    And it is refused with 410 link_replaced when Dave opens the invitation
    When the queues have drained
    And Dave asks 103mail.com for a new invitation
    And Dave sets a password with the invitation
    And the queues have drained
    Then everyone sees:
      | person      | subject  | messages | members     |
      | Bob, Dave   | Moorings | 1        | Bob, Dave   |
      | Carol, Dave | Regatta  | 1        | Carol, Dave |
    And no email has left any Domain containing:
      | Moorings   |
      | Berth nine |
      | Regatta    |
      | at dawn    |

  @serial @rfc-8.6
  Scenario: A removed Registrar is forgotten
    Given Dave gets an account on registrar.test, with a confirmed real address
    When Bob writes to dave@gmail.test: "Moorings" with the body "Berth nine is free."
    And the queues have drained
    Then everyone sees:
      | person    | subject  | members   |
      | Bob, Dave | Moorings | Bob, Dave |

    Given 103mail.com runs with these settings:
      | registrar_peers | [] |
    When Carol writes to dave@gmail.test: "Regatta" with the body "We start at dawn."
    And the queues have drained
    Then the mail of Carol for Dave waits in one mailbox, at 103mail.com
    And everyone sees:
      | person    | subject  |
      | Bob, Dave | Moorings |
      | Carol     | Regatta  |
    And 103mail.com answers about Dave's waiting mail:
      | asked by       | answer            |
      | registrar.test | 401 not_registrar |
    And no request to registrar.test has contained:
      | at dawn |
    And no email has left any Domain containing:
      | Moorings   |
      | Berth nine |
      | Regatta    |
      | at dawn    |
