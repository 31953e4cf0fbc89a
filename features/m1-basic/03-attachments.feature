@M1 @rfc-7
Feature: Attachments
  Files travel inside the envelope, so each Domain holds them for good. They arrive exactly as they
  were sent, or not at all.

  Background:
    Given Alice, Ann, Bob and Carol have accounts

  Scenario: Identical bytes arrive everywhere, and each Domain stores them once
    When Alice writes to Ann, Bob and Carol: "Plans" attaching "plan.pdf" (2 MB) and "報告.txt" (0 bytes)
    Then within 30 seconds everyone sees:
      | person                 | subject | messages | has_attachments |
      | Alice, Ann, Bob, Carol | Plans   | 1        | yes             |
    And Alice, Ann, Bob and Carol can download "plan.pdf" from "Plans" unchanged
    And Alice, Ann, Bob and Carol can download "報告.txt" from "Plans" unchanged

    When Bob writes to Ann: "Your copy" attaching "plan.pdf" (2 MB)
    And the queues have drained
    Then everyone sees:
      | person                 | subject   | messages |
      | Alice, Ann, Bob, Carol | Plans     | 1        |
      | Ann, Bob               | Your copy | 1        |
    And Ann and Bob can download "plan.pdf" from "Your copy" unchanged
    And "plan.pdf" is stored once on 103mail.com and example.com, and nowhere else
    And the thread "Plans" reads the same for everyone
    And no email has left any Domain containing:
      | plan.pdf |

  Scenario: A file over our own limit is refused while composing
    Then it is refused with 413 too_large when Alice writes to Bob: "Film" attaching "film.mp4" (27 MB)
    When the queues have drained
    Then nobody sees anything
    And "film.mp4" is stored nowhere

    When Alice writes to Bob: "Film" attaching "still.jpg" (90 kB)
    Then within 30 seconds everyone sees:
      | person     | subject | messages |
      | Alice, Bob | Film    | 1        |
    And Alice and Bob can download "still.jpg" from "Film" unchanged

  @rfc-4.3
  Scenario: A file over a peer's lower limit bounces unsent, until the peer raises it
    Given the test peer publishes max_attachment_bytes of 100 kB
    When Alice writes to Bob and Tess: "Scans" attaching "deed.tiff" (200 kB)
    And the queues have drained
    Then everyone sees:
      | person     | subject                | messages |
      | Alice, Bob | Scans                  | 1        |
      | Alice      | Delivery failed: Scans | 1        |
    And Alice sees the delivery of "Scans" as:
      | to   | state     | error     |
      | Bob  | delivered |           |
      | Tess | failed    | too_large |
    And Bob can download "deed.tiff" from "Scans" unchanged
    And the test peer has received nothing

    Given the test peer publishes max_attachment_bytes of 1 MB
    When Alice replies to "Scans": "Once more." attaching "deed-2.tiff" (200 kB)
    And the queues have drained
    Then the test peer has received:
      | from  | text       | files       |
      | Alice | Once more. | deed-2.tiff |
    And every request to the test peer kept to the protocol
    And everyone sees:
      | person     | subject                | messages |
      | Alice, Bob | Scans                  | 2        |
      | Alice      | Delivery failed: Scans | 1        |

  @protocol
  Scenario: A tampered file takes its whole message with it
    When the test peer sends "Invoice" from Tess to Alice and Bob in each of these ways, and is answered:
      | with                                                      | answer                  |
      | the file "invoice.pdf" (5 kB) and other bytes in the file | 400 attachment_mismatch |
      | the file "invoice.pdf" (5 kB) and a wrong file size       | 400 attachment_mismatch |
    Then nobody sees anything
    And "invoice.pdf" is stored nowhere

    When the test peer sends "Invoice" from Tess to Alice and Bob, with the file "invoice.pdf" (5 kB): "Intact."
    Then the test peer is answered 202
    And everyone sees:
      | person     | subject | messages | snippet |
      | Alice, Bob | Invoice | 1        | Intact. |
    And Alice and Bob can download "invoice.pdf" from "Invoice" unchanged
