@M1
Feature: A mailbox to live in
  Filing, searching and drafting are one person's own affair. A client that was away learns exactly
  what it missed, and one that is unsure whether it sent something can safely ask again.

  Background:
    Given Alice, Ann, Bob and Carol have accounts

  Scenario: Filing stays home, search finds it, and a client catches up
    When Alice writes to Ann, Bob and Carol: "Permit" with the body "The café opens on Friday."
    And Alice writes to Bob: "Insects" with the body "バッタと鈴虫"
    And the queues have drained
    And Bob's client goes offline
    And Bob labels "Permit" as "Harbour"
    And Bob moves "Permit" to the archive
    And Bob moves "Insects" to the trash
    And Carol mutes "Permit"
    And Carol moves "Permit" to the archive
    Then everyone sees:
      | person     | subject | folder  |
      | Alice, Ann | Permit  | inbox   |
      | Bob, Carol | Permit  | archive |
      | Alice      | Insects | inbox   |
      | Bob        | Insects | trash   |
    And these searches find:
      | person | search           | subjects |
      | Bob    | CAFE from:alice  | Permit   |
      | Bob    | label:harbour    | Permit   |
      | Carol  | label:harbour    |          |
      | Bob    | 鈴虫               |          |
      | Bob    | 鈴虫 in:anywhere   | Insects  |
      | Carol  | 鈴虫 in:anywhere   |          |

    When Ann replies to "Permit": "Signed."
    And the queues have drained
    Then Bob's client comes back and learns:
      | type            | about   |
      | label.created   | Harbour |
      | thread.updated  | Permit  |
      | thread.updated  | Permit  |
      | thread.updated  | Insects |
      | message.created | Permit  |

    When Bob empties the trash
    And the queues have drained
    Then everyone sees:
      | person          | subject | folder  | messages | members                |
      | Alice, Ann, Bob | Permit  | inbox   | 2        | Alice, Ann, Bob, Carol |
      | Carol           | Permit  | archive | 2        | Alice, Ann, Bob, Carol |
      | Alice           | Insects | inbox   | 1        | Alice                  |
    And the thread "Permit" reads the same for everyone
    And no request to 103mail.com has contained:
      | Harbour |

  Scenario: A draft leaves once, however often it is sent
    When Alice drafts to Bob and Carol: "Plans" attaching "plan.pdf" (90 kB)
    And Alice changes the draft "Plans" on her phone: "Second thoughts."
    Then it is refused with 412 draft_changed when Alice sends the draft "Plans" from her stale laptop
    When the queues have drained
    Then nobody sees anything

    When Alice sends the draft "Plans", loses the answer, and sends it again
    And the queues have drained
    Then everyone sees:
      | person            | subject | messages | snippet          |
      | Alice, Bob, Carol | Plans   | 1        | Second thoughts. |
    And Bob and Carol can download "plan.pdf" from "Plans" unchanged
    And Alice has no drafts

    When Alice, Bob and Carol delete "Plans" for good
    And the queues have drained
    Then nobody sees anything
    And "plan.pdf" is stored nowhere

  @serial
  Scenario: Sending later, and thinking better of it
    When Alice drafts to Bob: "Greetings"
    And Alice drafts to Carol: "Complaint"
    And Alice has the draft "Greetings" sent in 2 hours
    And Alice has the draft "Complaint" sent in 2 hours
    And 1 hour passes
    Then nobody sees anything

    When Alice takes back the draft "Complaint"
    And 2 hours pass
    And the queues have drained
    Then everyone sees:
      | person     | subject   | messages |
      | Alice, Bob | Greetings | 1        |
    And Alice has only the draft "Complaint"
