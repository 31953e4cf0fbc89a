@M1 @rfc-3 @rfc-6.5
Feature: Bounces
  What cannot be delivered is reported to its author, once, and to nobody else.

  Background:
    Given Alice, Ann, Bob and Carol have accounts

  Scenario: Some recipients are unknown, and later replies do not bounce again
    When Alice writes to Ann, Bob and nobody@example.com: "Budget" with the body "Figures soon."
    And the queues have drained
    Then everyone sees:
      | person   | folder | subject                 | messages | unread |
      | Alice    | inbox  | Budget                  | 1        | no     |
      | Ann, Bob | inbox  | Budget                  | 1        | yes    |
      | Alice    | inbox  | Delivery failed: Budget | 1        | yes    |
    And for Alice the thread "Delivery failed: Budget" reads:
      | from                      |
      | mailer-daemon@103mail.com |
    And Alice's bounce for "Budget" names its envelope and:
      | nobody@example.com |
      | unknown_recipient  |
    And Alice sees the delivery of "Budget" as:
      | to                 | state     | error             |
      | Ann, Bob           | delivered |                   |
      | nobody@example.com | failed    | unknown_recipient |

    When Bob replies to "Budget": "Good."
    And Alice replies to "Budget": "Here they are."
    And the queues have drained
    Then for Alice, Ann and Bob the thread "Budget" reads:
      | from                      | text                         |
      | Alice                     | Figures soon.                |
      | mailer-daemon@103mail.com | (refused nobody@example.com) |
      | Bob                       | Good.                        |
      | Alice                     | Here they are.               |
    And everyone sees:
      | person          | subject                 | messages |
      | Alice, Ann, Bob | Budget                  | 3        |
      | Alice           | Delivery failed: Budget | 1        |
    And example.com holds accounts only for its own people
    And no request to example.com has contained:
      | Delivery failed |

  Scenario: All recipients are unknown, and the right one is invited instead
    When Alice writes to bobb@example.com and karol@example.com: "Keys" with the body "Under the mat."
    And the queues have drained
    Then everyone sees:
      | person | subject               | messages |
      | Alice  | Keys                  | 1        |
      | Alice  | Delivery failed: Keys | 1        |
    And Alice's bounce for "Keys" names its envelope and:
      | bobb@example.com  |
      | karol@example.com |
      | 404               |
      | no_recipients     |
    And example.com holds accounts only for its own people

    When Alice invites Bob to "Keys"
    And the queues have drained
    Then for Alice and Bob the thread "Keys" reads:
      | from                      | text                                          |
      | Alice                     | Under the mat.                                |
      | mailer-daemon@103mail.com | (refused bobb@example.com, karol@example.com) |
      | Alice                     | (added Bob)                                   |
    And the thread "Keys" reads the same for Alice and Bob
    And everyone sees:
      | person     | subject               | messages |
      | Alice, Bob | Keys                  | 1        |
      | Alice      | Delivery failed: Keys | 1        |

  Scenario: An invitation bounces to the inviter alone, and an unknown neighbour is refused at once
    Then it is refused with 422 unknown_recipient when Alice writes to Bob and nobody@103mail.com: "Draft"
    When Alice writes to Bob: "Minutes"
    Then within 30 seconds everyone sees:
      | person     | subject | members    |
      | Alice, Bob | Minutes | Alice, Bob |

    When Bob invites nobody@acme.test to "Minutes"
    And the queues have drained
    Then everyone sees:
      | person     | subject                  | messages |
      | Alice, Bob | Minutes                  | 1        |
      | Bob        | Delivery failed: Minutes | 1        |
    And for Alice and Bob the thread "Minutes" reads:
      | from                      | text                       |
      | Alice                     | Hello.                     |
      | Bob                       | (added nobody@acme.test)   |
      | mailer-daemon@example.com | (refused nobody@acme.test) |

  @serial @outage @rfc-4.3
  Scenario: A Domain is gone for good
    Given Alice writes to Bob and Tess: "Reunion"
    And the queues have drained
    And peer.test answers 404 to everything
    When Alice replies to "Reunion": "Is June good?"
    And 73 hours pass
    Then within 15 minutes everyone sees:
      | person     | subject                  | messages |
      | Alice, Bob | Reunion                  | 2        |
      | Alice      | Delivery failed: Reunion | 1        |
    And Alice's bounce for "Reunion" names its envelope and:
      | tess@peer.test |
      | timed_out      |

    When 29 days pass
    Then within 15 minutes the queues hold:
      | from  | to        | state |
      | Alice | peer.test | owed  |

    When 2 days pass
    Then within 15 minutes the queues hold:
      | from | to | state |
    And everyone sees:
      | person     | subject                  | messages |
      | Alice, Bob | Reunion                  | 2        |
      | Alice      | Delivery failed: Reunion | 1        |
    And the thread "Reunion" reads the same for Alice and Bob
    And no request to example.com has contained:
      | Delivery failed |

  @serial @rfc-4.3
  Scenario: Without a Registrar, an address that has only ordinary email bounces
    Given example.com runs with these settings:
      | default_registrar   | null |
      | fallback_registrars | null |
    When Bob writes to Alice and Dave: "Picnic" with the body "Bring a blanket."
    And the queues have drained
    Then everyone sees:
      | person     | subject                 | messages |
      | Alice, Bob | Picnic                  | 1        |
      | Bob        | Delivery failed: Picnic | 1        |
    And Bob's bounce for "Picnic" names its envelope and:
      | dave@gmail.test |
      | not_federated   |

    When Alice replies to "Picnic": "I will."
    And the queues have drained
    Then for Alice and Bob the thread "Picnic" reads:
      | from                      | text             |
      | Bob                       | Bring a blanket. |
      | mailer-daemon@example.com | (refused Dave)   |
      | Alice                     | I will.          |
    And everyone sees:
      | person     | subject                 | messages |
      | Alice, Bob | Picnic                  | 2        |
      | Bob        | Delivery failed: Picnic | 1        |
    And no email has left any Domain containing:
      | Bring a blanket. |
