@M5 @rfc-8.2
Feature: Reaching people who have only ordinary email
  Mail to an External address waits at a Registrar. Its owner gets one invitation, and no content.

  Background:
    Given Alice, Ann, Bob, Carol and Erin have accounts

  @rfc-8.1 @rfc-8.5
  Scenario: Mail from three Domains waits behind one invitation, and Dave answers
    When Bob writes to Dave and Erin: "Harbour permit" with the body "The form is due on Friday." attaching "permit-form.pdf" (20 kB)
    And the queues have drained
    And Erin replies to "Harbour permit": "I have the drawings."
    And Erin writes to Dave: "Moorings" with the body "Berth nine is free."
    And Alice writes to Dave: "Regatta" with the body "We start at dawn."
    And the queues have drained
    Then Dave has been emailed:
      | link       | from        | naming |
      | invitation | 103mail.com | Bob    |
    And the mail of Alice, Bob and Erin for Dave waits in one mailbox, at 103mail.com
    And Alice sees the delivery of "Regatta" as:
      | state   |
      | invited |
    And Erin sees the delivery of "Harbour permit" as:
      | state     |
      | delivered |
      | invited   |

    When Dave opens the invitation
    And Dave sets a password with the invitation
    And the queues have drained
    Then everyone sees:
      | person | folder | subject        | messages | unread | members         |
      | Dave   | inbox  | Harbour permit | 2        | yes    | Bob, Dave, Erin |
      | Dave   | inbox  | Moorings       | 1        | yes    | Dave, Erin      |
      | Dave   | inbox  | Regatta        | 1        | yes    | Alice, Dave     |
      | Bob    | inbox  | Harbour permit | 2        | yes    | Bob, Dave, Erin |
      | Erin   | inbox  | Harbour permit | 2        | yes    | Bob, Dave, Erin |
      | Erin   | inbox  | Moorings       | 1        | no     | Dave, Erin      |
      | Alice  | inbox  | Regatta        | 1        | no     | Alice, Dave     |
    And Bob sees the delivery of "Harbour permit" as:
      | to         | state     |
      | Dave, Erin | delivered |
    And it is refused with 410 link_used when Dave sets a password with the invitation

    When Dave replies to "Harbour permit": "Signed and sent."
    And the queues have drained
    Then for Bob, Dave and Erin the thread "Harbour permit" reads:
      | from                      | text                                  | files           |
      | Bob                       | The form is due on Friday.            | permit-form.pdf |
      | mailer-daemon@example.com | (added Dave; refused dave@gmail.test) |                 |
      | Erin                      | I have the drawings.                  |                 |
      | Dave                      | (added Dave)                          |                 |
      | Dave                      | Signed and sent.                      |                 |
    And example.com and mail.acme.test hold accounts only for their own people
    And no email has left any Domain containing:
      | Harbour permit |
      | due on Friday  |
      | permit-form    |
      | the drawings   |
      | Moorings       |
      | Berth nine     |
      | Regatta        |
      | at dawn        |
      | Signed and     |

  Scenario: Only the Domain that added Dave asks for him, and the others hold their mail
    Given 103mail.com answers 429 rate_limited to everything
    When Bob writes to Dave and Erin: "Survey" with the body "Here is the site."
    And within 30 seconds Erin's inbox lists, from the top:
      | subject |
      | Survey  |
    And Erin replies to "Survey": "The ground is soft."
    Then within 30 seconds Erin sees the delivery of "Survey" as:
      | to   | state     |
      | Bob  | delivered |
      | Dave | queued    |
    And within 30 seconds Bob sees the delivery of "Survey" as:
      | to   | state     | error        |
      | Erin | delivered |              |
      | Dave | delayed   | rate_limited |

    When 103mail.com recovers
    And the queues have drained
    And Dave sets a password with the invitation
    And the queues have drained
    Then everyone sees:
      | person          | subject | messages |
      | Bob, Dave, Erin | Survey  | 2        |
    And the thread "Survey" reads the same for Bob, Dave and Erin
    And only example.com has asked a Registrar for Dave
    And no email has left any Domain containing:
      | Survey   |
      | the site |
      | is soft  |

  Scenario: Dave wants to hear no more
    When Bob writes to Dave: "Offer" with the body "Cheap rope."
    And Dave opts out
    And the queues have drained
    And Erin writes to Dave and Dana: "Another offer" with the body "Cheaper rope."
    And the queues have drained
    Then everyone sees:
      | person | subject                        |
      | Bob    | Offer                          |
      | Erin   | Another offer                  |
      | Erin   | Delivery failed: Another offer |
    And Erin sees the delivery of "Another offer" as:
      | state   | error     |
      | failed  | opted_out |
      | invited |           |
    And Dave has been emailed:
      | link       | naming |
      | invitation | Bob    |
    And it is refused with 410 link_replaced when Dave sets a password with the invitation
    And no email has left any Domain containing:
      | Offer         |
      | Another offer |
      | rope.         |

  @protocol
  Scenario: A Domain that cannot resolve hands its mail to the Registrar
    When the test peer hands 103mail.com "Tide tables" from Tess to Dave
    Then the test peer is answered 202
    When Dave sets a password with the invitation
    And Dave replies to "Tide tables": "Thank you."
    And the queues have drained
    Then everyone sees:
      | person | subject     | messages | members    |
      | Dave   | Tide tables | 2        | Dave, Tess |
    And Dave sees the delivery of "Tide tables" as:
      | to   | state     |
      | Tess | delivered |

    When Dana gets an account on registrar.test, with a confirmed real address
    And the test peer hands 103mail.com "Charts" from Tess to Dana
    Then the test peer is told that Dana has moved
    And no email has left any Domain containing:
      | Tide tables |
      | Charts      |
      | Thank you.  |
