@M1 @serial @rfc-4.3 @rfc-9.5
Feature: Key rotation
  An operator can change a Domain's key at any moment. No message is lost over it, and the old key
  is worthless two days later.

  Background:
    Given Alice, Ann, Bob and Carol have accounts
    And the test peer has copied the key of example.com
    And Bob writes to Alice, Ann and Carol: "Locks" with the body "Signed with the old key."
    And within 30 seconds everyone sees:
      | person                 | subject | messages |
      | Alice, Ann, Bob, Carol | Locks   | 1        |
    And example.com publishes the copied key as current

  Scenario: In the middle of a conversation
    When example.com rotates its key
    Then within 5 seconds example.com publishes the copied key as retired

    When Bob replies to "Locks": "Signed with the new key."
    And the queues have drained
    And Alice replies to "Locks": "I noticed nothing."
    And Carol writes to Tess: "New lock"
    And the queues have drained
    Then for Alice, Ann, Bob and Carol the thread "Locks" reads:
      | from  | text                     |
      | Bob   | Signed with the old key. |
      | Bob   | Signed with the new key. |
      | Alice | I noticed nothing.       |
    And 103mail.com has pinned the current key of example.com
    And every request to the test peer kept to the protocol
    And everyone's Domain publishes a valid descriptor
    And everyone sees:
      | person                 | subject  | messages |
      | Alice, Ann, Bob, Carol | Locks    | 3        |
      | Carol                  | New lock | 1        |

  @outage
  Scenario: While a peer is down, for longer than the old key lasts
    Given 103mail.com goes down
    When Bob replies to "Locks": "Queued under the old key."
    And example.com rotates its key
    And 50 hours pass
    And Carol replies to "Locks": "Queued under the new key."
    Then example.com no longer publishes the copied key

    When 103mail.com comes back
    Then within 15 minutes for Alice, Ann, Bob and Carol the thread "Locks" reads:
      | from  | text                      |
      | Bob   | Signed with the old key.  |
      | Bob   | Queued under the old key. |
      | Carol | Queued under the new key. |

    When the queues have drained
    Then 103mail.com has pinned the current key of example.com
    And everyone sees:
      | person                 | subject | messages |
      | Alice, Ann, Bob, Carol | Locks   | 3        |

  @protocol
  Scenario: The old key works for 48 hours and no longer
    When example.com rotates its key
    Then within 5 seconds example.com publishes the copied key as retired

    When Bob replies to "Locks": "Signed with the new key."
    And the queues have drained
    And 47 hours pass
    And the test peer sends "Old key" from Bob to Alice, with the copied key: "After 47 hours."
    Then the test peer is answered 202
    And example.com publishes the copied key as retired

    When 2 hours pass
    And the test peer sends "Old key" from Bob to Alice, with the copied key: "After 49 hours."
    Then the test peer is answered 401 bad_signature
    And example.com no longer publishes the copied key

    When Bob replies to "Locks": "The new key still works."
    And the queues have drained
    Then everyone sees:
      | person                 | subject | messages | snippet                  |
      | Alice, Ann, Bob, Carol | Locks   | 3        | The new key still works. |
      | Alice                  | Old key | 1        | After 47 hours.          |
