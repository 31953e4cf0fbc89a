@M1
Feature: Allowlists and rate limits
  An operator decides whom a Domain talks to, and how much it takes from each.

  Background:
    Given Alice, Ann, Bob and Carol have accounts

  @serial @rfc-6.3 @rfc-9.7
  Scenario: A Domain off the allowlist is neither heard nor sent to, whoever invites its people
    Given Erin has an account
    And example.com runs with these settings:
      | allowed_peers | ["103mail.com"] |
    When Erin writes to Bob: "Cold call"
    And Carol writes to Erin: "Way out" with the body "Can you hear me?"
    And Bob writes to Alice: "Tender" with the body "Our price is secret."
    And the queues have drained
    Then everyone sees:
      | person     | subject                    |
      | Erin       | Cold call                  |
      | Erin       | Delivery failed: Cold call |
      | Carol      | Way out                    |
      | Carol      | Delivery failed: Way out   |
      | Alice, Bob | Tender                     |
    And Erin sees the delivery of "Cold call" as:
      | to  | state  | error            |
      | Bob | failed | peer_not_allowed |
    And Carol sees the delivery of "Way out" as:
      | to   | state  | error            |
      | Erin | failed | peer_not_allowed |

    When Alice invites Erin to "Tender"
    And the queues have drained
    And Erin replies to "Tender": "What did I miss?"
    And the queues have drained
    Then for Alice the thread "Tender" reads:
      | from  | text                 |
      | Bob   | Our price is secret. |
      | Alice | (added Erin)         |
      | Erin  | What did I miss?     |
    And for Bob the thread "Tender" reads:
      | from  | text                 |
      | Bob   | Our price is secret. |
      | Alice | (added Erin)         |
    And for Erin the thread "Tender" reads:
      | from  | text             |
      | Alice | (added Erin)     |
      | Erin  | What did I miss? |
    And no request to mail.acme.test has contained:
      | Can you hear me?     |
      | Our price is secret. |

  @protocol @rfc-6.3 @rfc-9.7
  Scenario: A block holds on one Domain, in both directions, until it is lifted
    Given the test peer sends "Deals" from Mallory to Alice and Bob: "Buy now."
    And the test peer is answered 202
    When the operator of example.com blocks peer.test
    And the test peer sends "More deals" from Mallory to Bob: "Buy more."
    Then the test peer is answered 403 peer_not_allowed

    When the test peer sends "More deals" from Mallory to Alice: "Buy more."
    Then the test peer is answered 202

    When Bob replies to "Deals": "Stop."
    And the queues have drained
    Then Bob sees the delivery of "Deals" as:
      | to      | state     | error            |
      | Alice   | delivered |                  |
      | Mallory | failed    | peer_not_allowed |
    And the test peer has received nothing

    When the operator of example.com unblocks peer.test
    And the test peer sends "Sorry" from Mallory to Bob: "It will not happen again."
    Then the test peer is answered 202
    And everyone sees:
      | person     | subject                | messages |
      | Alice, Bob | Deals                  | 2        |
      | Alice      | More deals             | 1        |
      | Bob        | Delivery failed: Deals | 1        |
      | Bob        | Sorry                  | 1        |

  @serial @protocol @rfc-6.3 @rfc-9.10
  Scenario: A peer over its limit waits, loses nothing, and uses up nobody else's
    Given example.com runs with these settings:
      | peer_rate_per_minute | 2 |
      | peer_rate_per_day    | 3 |
    And a new day begins, after a quiet one
    When the test peer sends "Flood" from Mallory to nobody@example.com: "Refusals are free."
    Then the test peer is answered 404 no_recipients

    When the test peer sends "Flood" from Mallory to Bob: "One."
    And the test peer sends "Flood" from Mallory to Bob: "Two."
    And the test peer sends its last envelope again
    Then the test peer is answered 202

    When the test peer sends "Flood" from Mallory to Bob: "Three."
    Then the test peer is answered 429 rate_limited
    And the test peer is asked to wait at most 1 minute

    When 2 minutes pass
    And the test peer sends its last envelope again
    Then the test peer is answered 202

    When the test peer sends "Flood" from Mallory to Bob: "Four."
    Then the test peer is answered 429 rate_limited
    And the test peer is asked to wait at most 1 day

    When Alice writes to Bob and Carol: "Notes" with the body "First."
    And Ann writes to Carol: "Agenda"
    And the queues have drained
    And Alice replies to "Notes": "Second."
    Then within 30 seconds Alice sees the delivery of "Notes" as:
      | to         | state   |
      | Bob, Carol | delayed |
    And within 3 minutes everyone sees:
      | person            | subject | messages | snippet |
      | Bob               | Flood   | 3        | Three.  |
      | Ann, Carol        | Agenda  | 1        | Hello.  |
      | Alice, Bob, Carol | Notes   | 2        | Second. |

    When the queues have drained
    Then the envelopes from Alice are:
      | to          | state | answers  |
      | example.com | done  | 202      |
      | example.com | done  | 429, 202 |
