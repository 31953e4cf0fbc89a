@M5 @rfc-8.5
Feature: Taking waiting mail to one's own Domain
  A claim needs a second link, sent to the real address and good for one account only.

  Background:
    Given Alice, Ann, Bob, Carol and Erin have accounts
    When Erin writes to Dave and Alice: "Harbour permit" with the body "The form is due on Friday."
    And the queues have drained
    And Alice replies to "Harbour permit": "I have the drawings."
    And the queues have drained

  @rfc-8.3
  Scenario: Dave moves his mail to example.com, and later mail goes straight there
    Then lookups of Dave's real address find:
      | at          | answer | mail goes to |
      | 103mail.com | 404    |              |
    When Dave gets an account on example.com, with a confirmed real address
    And Dave uses Dave's invitation to name their own account
    And Dave claims with Dave's second link
    And the queues have drained
    Then everyone sees:
      | person            | folder | subject        | messages | members           |
      | Alice, Dave, Erin | inbox  | Harbour permit | 2        | Alice, Dave, Erin |
    And Erin sees the delivery of "Harbour permit" as:
      | to          | state     |
      | Alice, Dave | delivered |
    And lookups of Dave's real address find:
      | at          | answer | mail goes to |
      | 103mail.com | 200    | Dave         |
      | example.com | 404    |              |

    When Ann writes to dave@gmail.test: "Regatta" with the body "We start at dawn."
    And Dave replies to "Harbour permit": "Signed and sent."
    And the queues have drained
    Then everyone sees:
      | person            | subject        | messages |
      | Alice, Dave, Erin | Harbour permit | 3        |
      | Ann, Dave         | Regatta        | 1        |
    And the thread "Harbour permit" reads the same for Alice, Dave and Erin
    And the thread "Regatta" reads the same for Ann and Dave
    And Dave has been emailed:
      | link        | naming |
      | invitation  | Erin   |
      | second link | Dave   |
      | download    | Dave   |
    And no email has left any Domain containing:
      | Harbour permit |
      | due on Friday  |
      | the drawings   |
      | Regatta        |
      | at dawn        |

  Scenario: A stolen invitation moves nothing
    Then it is refused with 422 invalid_token when Carol claims with Dave's invitation
    When Carol uses Dave's invitation to name their own account
    Then it is refused with 422 invalid_token when Carol claims with Dave's second link
    And it is refused with 410 link_used when Dave opens the invitation

    When Dave asks 103mail.com for a new invitation
    And Dave sets a password with the invitation
    And the queues have drained
    Then everyone sees:
      | person            | subject        | messages | members           |
      | Alice, Dave, Erin | Harbour permit | 2        | Alice, Dave, Erin |
    And no request to example.com has contained:
      | due on Friday |
      | the drawings  |
    And no email has left any Domain containing:
      | Harbour permit |
      | due on Friday  |
      | the drawings   |

  @serial @outage
  Scenario: An author's Domain is gone, and Dave downloads what waited
    When mail.acme.test goes down
    And Dave gets an account on example.com, with a confirmed real address
    And Dave uses Dave's invitation to name their own account
    And Dave claims with Dave's second link
    Then within 30 seconds everyone sees:
      | person | subject        | messages |
      | Alice  | Harbour permit | 2        |
      | Dave   | Harbour permit | 1        |
    When Dave downloads the waiting mail
    Then the download holds 2 messages, with these words:
      | The form is due on Friday. |
      | I have the drawings.       |

    When mail.acme.test comes back
    Then within 10 minutes the thread "Harbour permit" reads the same for Alice, Dave and Erin
    When 91 days pass
    Then it is refused with 410 link_expired when Dave downloads the waiting mail
    And no email has left any Domain containing:
      | Harbour permit |
      | due on Friday  |
      | the drawings   |
