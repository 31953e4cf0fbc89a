@M3 @protocol
Feature: A Domain that knows only the plain protocol
  The test peer lists no extensions and shares no code with Threadpost. Its people still take a full
  part in a conversation.

  Background:
    Given Alice, Ann, Bob and Carol have accounts

  @rfc-4.2 @rfc-5.2 @rfc-5.6 @rfc-6.1 @rfc-6.2 @rfc-7
  Scenario: A whole conversation that starts here
    When Alice writes to Bob and Tess: "Charter" with the body "Draft attached." attaching "draft.odt" (30 kB)
    Then within 30 seconds the test peer has received:
      | subject | from  | text            | files     | members          | recipients |
      | Charter | Alice | Draft attached. | draft.odt | Alice, Bob, Tess | Tess       |

    When the queues have drained
    And the test peer sends "Charter" from Tess to Alice and Bob, with the file "notes.txt" (2 kB): "My notes."
    Then the test peer is answered 202
    And Alice and Bob can download "notes.txt" from "Charter" unchanged

    When the test peer sends "Charter" from Tess to Alice, Bob, Carol and Tom: "Adding Carol and Tom."
    Then the test peer is answered 202
    And everyone sees:
      | person            | subject | messages | members                      |
      | Alice, Bob, Carol | Charter | 3        | Alice, Bob, Carol, Tess, Tom |

    When Bob leaves "Charter"
    And the queues have drained
    And the test peer sends "Charter" from Tom to Alice and Carol, with Tess marked as left: "Tess has gone home."
    And Carol replies to "Charter": "Then we three sign."
    And the queues have drained
    Then for Alice and Carol the thread "Charter" reads:
      | from  | text                  |
      | Alice | Draft attached.       |
      | Tess  | My notes.             |
      | Tess  | Adding Carol and Tom. |
      | Bob   | (left Bob)            |
      | Tom   | Tess has gone home.   |
      | Carol | Then we three sign.   |
    And the test peer has received:
      | from  | text                | members                 | left | recipients |
      | Alice | Draft attached.     | Alice, Bob, Tess        |      | Tess       |
      | Bob   | (notice)            | Alice, Carol, Tess, Tom | Bob  | Tess, Tom  |
      | Carol | Then we three sign. | Alice, Carol, Tom       |      | Tom        |
    And every request to the test peer kept to the protocol
    And the thread "Charter" reads the same for Alice and Carol

  @rfc-5.6 @rfc-6.5
  Scenario: A conversation that starts there, and a plain Domain that joins late
    When the test peer sends "Regatta" from Tess to Alice and Ann: "Who sails?"
    And Alice replies to "Regatta": "I do."
    And Ann invites Bob to "Regatta"
    And the queues have drained
    Then for Alice and Ann the thread "Regatta" reads:
      | from  | text        |
      | Tess  | Who sails?  |
      | Alice | I do.       |
      | Ann   | (added Bob) |
    # A Domain sends only what was written on it, and this peer sends no history.
    And for Bob the thread "Regatta" reads:
      | from  | text        |
      | Alice | I do.       |
      | Ann   | (added Bob) |

    When Bob writes to Alice: "Crew" with the body "We need a fourth."
    And the queues have drained
    And Alice invites Tom and nobody@peer.test to "Crew"
    And the queues have drained
    Then everyone sees:
      | person     | subject               | messages |
      | Alice, Ann | Regatta               | 2        |
      | Bob        | Regatta               | 1        |
      | Alice, Bob | Crew                  | 1        |
      | Alice      | Delivery failed: Crew | 1        |
    And the test peer has received:
      | subject | from                      | text              | history | refused          |
      | Regatta | Alice                     | I do.             | no      |                  |
      | Regatta | Ann                       | (notice)          | no      |                  |
      | Crew    | Bob                       | We need a fourth. | yes     |                  |
      | Crew    | Alice                     | (notice)          | no      |                  |
      | Crew    | mailer-daemon@103mail.com | (notice)          | no      | nobody@peer.test |
    And every request to the test peer kept to the protocol

  @serial @outage @rfc-6.6
  Scenario: A backlog goes in batches to a Domain that takes them, and one by one to the plain peer
    Given Alice writes to Bob and Tess: "Log" with the body "Day one."
    And the queues have drained
    And example.com answers 503 to everything
    And peer.test answers 503 to everything
    When Alice replies to "Log": "Day two."
    And Alice replies to "Log": "Day three."
    And Alice replies to "Log": "Day four."
    And Alice replies to "Log": "Day five."
    And example.com and peer.test recover
    And the queues have drained
    Then example.com has accepted a batch
    And the thread "Log" reads the same for Alice and Bob
    And the test peer has received:
      | text       |
      | Day one.   |
      | Day two.   |
      | Day three. |
      | Day four.  |
      | Day five.  |
    And every request to the test peer kept to the protocol
