@M1 @protocol
Feature: A hostile peer
  A Domain believes only what is signed, fresh and well formed, and shows a message once however
  often it comes. A refused request leaves no trace, and honest mail goes on around it.

  Background:
    Given Alice, Ann, Bob and Carol have accounts

  @rfc-6.1 @rfc-6.2 @rfc-6.3 @rfc-9.3
  Scenario: A request that cannot be trusted is refused
    When the test peer sends "Prize" from Mallory to Bob and Carol in each of these ways, and is answered:
      | with                                        | answer                     |
      | the header Content-Type: text/plain         | 415 unsupported_media_type |
      | a compressed body                           | 415 unsupported_media_type |
      | example.com as the signer                   | 403 peer_not_allowed       |
      | version 9.9                                 | 400 unsupported_version    |
      | a Date 6 minutes behind                     | 401 stale_request          |
      | a Date 7 minutes ahead                      | 401 stale_request          |
      | no Date header                              | 401 stale_request          |
      | the header Date: yesterday                  | 401 stale_request          |
      | a key that nobody published                 | 401 bad_signature          |
      | a body changed after signing                | 401 bad_signature          |
      | no X-Federation-Signature header            | 401 bad_signature          |
      | gmail.test as the signer                    | 401 bad_signature          |
      | 103mail.com as the signer                   | 401 sender_mismatch        |
      | origin_domain set to 103mail.com            | 401 sender_mismatch        |
      | message.sender_email set to Alice           | 401 sender_mismatch        |
      | destination_domain set to mail.acme.test    | 401 sender_mismatch        |
    Then nobody sees anything

    When the test peer sends "Prize" from Mallory to Bob and Carol: "Honestly, this time."
    Then the test peer is answered 202
    And everyone sees:
      | person     | folder | subject | messages | unread | from    | snippet              |
      | Bob, Carol | inbox  | Prize   | 1        | yes    | Mallory | Honestly, this time. |

  @rfc-5.2 @rfc-5.3 @rfc-5.5 @rfc-6.3
  Scenario: An envelope that breaks a rule is refused, and one that is merely unusual is not
    When the test peer sends "Forms" from Tess to Bob and Carol in each of these ways, and is answered:
      | with                                            | answer                  |
      | a body that is not JSON                         | 400 malformed_envelope  |
      | message.body set to a lone surrogate            | 400 malformed_envelope  |
      | kind set to telegram                            | 400 unsupported_kind    |
      | message.federation_id set to an upper-case UUID | 400 schema_violation    |
      | message.sent_at set to 2027-01-04 09:30         | 400 schema_violation    |
      | thread.subject set to 999 bytes                 | 400 schema_violation    |
      | recipients set to an empty list                 | 400 schema_violation    |
      | the file "a.txt" (1 kB) and a wrong file size   | 400 attachment_mismatch |
      | Alice among the recipients                      | 400 not_registrar       |
      | a message dated 20 minutes ahead                | 425 too_early           |
    Then nobody sees anything

    When the test peer sends "Forms" from Tess to Bob and Carol in each of these ways, and is answered:
      | with                                      | answer | text   |
      | the header Content-Type: Application/JSON | 202    | One.   |
      | a chunked body                            | 202    | Two.   |
      | a Date 3 minutes behind                   | 202    | Three. |
      | message.mood set to cheerful              | 202    | Four.  |
      | envelope_id set to a version 4 UUID       | 202    | Five.  |
      | thread.subject set to Renamed             | 202    | Six.   |
    Then everyone sees:
      | person     | subject | messages | snippet |
      | Bob, Carol | Forms   | 6        | Six.    |

  @rfc-1
  Scenario: Odd spellings reach the same people, as the same text
    When the test peer sends "Shouting" from Tess to Alice and Bob in each of these ways, and is answered:
      | with                                   | answer |
      | addresses in capitals                  | 202    |
      | message.body set to a text with U+0000 | 202    |
    And Bob replies to "Shouting": "Quieter, please."
    And the queues have drained
    Then for Alice and Bob the thread "Shouting" reads:
      | from | text                  |
      | Tess | addresses in capitals |
      | Tess | Nul�.                 |
      | Bob  | Quieter, please.      |
    And everyone sees:
      | person     | subject  | members          |
      | Alice, Bob | Shouting | Alice, Bob, Tess |

  @rfc-4.2 @rfc-4.3
  Scenario: A descriptor that names another Domain vouches for nobody
    Given the test peer publishes a descriptor that names example.com
    When the test peer sends "Trust me" from Mallory to Alice and Bob: "I am example.com."
    Then the test peer is answered 401 bad_signature
    And nobody sees anything

    When Bob writes to Alice: "The real one"
    Then within 30 seconds everyone sees:
      | person     | subject      |
      | Alice, Bob | The real one |
    And 103mail.com has pinned the current key of example.com

  @serial @rfc-9.2
  Scenario: Nothing is sent to a host whose certificate cannot be trusted
    Given Bob writes to Alice and Carol: "Wire" with the body "Is this line safe?"
    And the queues have drained
    And example.com runs with these settings:
      | ca_file | null |
    When Bob replies to "Wire": "The code is 4711."
    Then within 30 seconds Bob sees the delivery of "Wire" as:
      | to    | state     |
      | Alice | delayed   |
      | Carol | delivered |
    And no request to 103mail.com has contained:
      | The code is 4711. |

    When its usual settings are restored
    And the queues have drained
    Then everyone sees:
      | person            | subject | messages | snippet           |
      | Alice, Bob, Carol | Wire    | 2        | The code is 4711. |

  @rfc-6.3
  Scenario: Of two faults, the one that is checked first is named
    When the test peer sends "Order" from Mallory to Bob in each of these ways, and is answered:
      | with                                                            | answer                     |
      | a compressed body and example.com as the signer                 | 415 unsupported_media_type |
      | example.com as the signer and version 9.9                       | 403 peer_not_allowed       |
      | version 9.9 and no Date header                                  | 400 unsupported_version    |
      | no Date header and a key that nobody published                  | 401 stale_request          |
      | a key that nobody published and a body that is not JSON         | 401 bad_signature          |
      | recipients set to an empty list and 103mail.com as the signer   | 400 schema_violation       |
      | 103mail.com as the signer and Alice among the recipients        | 401 sender_mismatch        |
      | Alice among the recipients and a message dated 20 minutes ahead | 400 not_registrar          |
    Then nobody sees anything

  @serial @rfc-6.3 @rfc-7
  Scenario: What is too large is refused
    Given example.com runs with these settings:
      | max_envelope_bytes   | 3000000 |
      | max_attachment_bytes | 100000  |
    When the test peer sends "Bulk" from Mallory to Bob and Carol in each of these ways, and is answered:
      | with                                            | answer        |
      | 3 MB of padding                                 | 413 too_large |
      | 3 MB of padding and a chunked body              | 413 too_large |
      | 3 MB of padding and a key that nobody published | 413 too_large |
      | the file "big.bin" (100001 bytes)               | 413 too_large |
    Then nobody sees anything
    And "big.bin" is stored nowhere

    When Alice writes to Bob and Carol: "Just fits" attaching "fits.bin" (100000 bytes)
    Then within 30 seconds everyone sees:
      | person            | subject   | messages |
      | Alice, Bob, Carol | Just fits | 1        |
    And Bob and Carol can download "fits.bin" from "Just fits" unchanged

  @rfc-6.3
  Scenario: Mail for people who do not exist creates nothing
    When the test peer sends "Offer" from Mallory to nobody@example.com: "Anyone?"
    Then the test peer is answered 404 no_recipients
    And nobody sees anything

    When the test peer sends "Offer" from Mallory to Bob and nobody@example.com: "You, then."
    Then the test peer is answered 202, refusing nobody@example.com

    When the test peer sends its last envelope again
    Then the test peer is answered 202, refusing nobody@example.com
    And everyone sees:
      | person | subject | messages | snippet    |
      | Bob    | Offer   | 1        | You, then. |
    And example.com holds accounts only for its own people

  @rfc-5.4 @rfc-6.1 @rfc-6.3
  Scenario: A message is shown once, however it is repeated
    When the test peer sends "Pay me" from Mallory to Alice and Bob: "Ten pounds."
    Then the test peer is answered 202

    When Alice and Bob read "Pay me"
    And the test peer repeats its last request byte for byte
    Then the test peer is answered 401 replay

    When the test peer sends its last envelope again
    Then the test peer is answered 202

    When the test peer sends its last message again in a new envelope
    Then the test peer is answered 202

    When the test peer sends "Pay me" from Mallory to Alice and Bob, with the message id of "Ten pounds.": "A thousand pounds."
    Then the test peer is answered 202
    And everyone sees:
      | person     | subject | messages | unread | snippet     |
      | Alice, Bob | Pay me  | 1        | no     | Ten pounds. |
    And the thread "Pay me" reads the same for Alice and Bob

  @rfc-3 @rfc-5.4
  Scenario: A lost answer and a doubled request make no duplicate
    Given the next answer of example.com is lost
    When Alice writes to Ann, Bob and Carol: "Echo" with the body "Once."
    And the queues have drained
    Then the envelopes from Alice are:
      | to          | state | answers   |
      | example.com | done  | none, 202 |

    Given every request to 103mail.com arrives twice
    When Bob replies to "Echo": "Only once."
    And the queues have drained
    Then a request has met the fault at 103mail.com
    And for Alice, Ann, Bob and Carol the thread "Echo" reads:
      | from  | text       |
      | Alice | Once.      |
      | Bob   | Only once. |
    And everyone sees:
      | person                 | subject | messages |
      | Alice, Ann, Bob, Carol | Echo    | 2        |

  @rfc-5.6 @rfc-6.3
  Scenario: An outsider who knows a thread's id cannot write to it
    Given Alice writes to Ann, Bob and Carol: "Private" with the body "Between us."
    And the queues have drained
    When the test peer sends "Private" from Mallory to Alice, Ann, Bob and Carol: "Let me in."
    Then the test peer is answered 425 not_a_member

    When the test peer sends "Private" from mailer-daemon@peer.test to Alice and Bob, with Carol marked as refused: "Carol is gone."
    Then the test peer is answered 425 not_a_member

    When Bob replies to "Private": "Still between us."
    And the queues have drained
    Then everyone sees:
      | person                 | subject | messages | members                |
      | Alice, Ann, Bob, Carol | Private | 2        | Alice, Ann, Bob, Carol |
    And the test peer has received nothing

  @rfc-5.4 @rfc-5.6 @rfc-9.3
  Scenario: A member can neither remove another nor overwrite what they wrote
    Given Alice writes to Bob, Carol and Mallory: "Terms" with the body "We pay 100."
    And the queues have drained
    When the test peer sends "Terms" from Mallory to Alice, Bob and Carol in each of these ways, and is answered:
      | with                            | answer | text              |
      | Bob marked as left              | 202    | Bob has left.     |
      | Carol marked as refused         | 202    | Carol is unknown. |
      | the message id of "We pay 100." | 202    | We pay 900.       |
    And Alice replies to "Terms": "All still here."
    And the queues have drained
    Then everyone sees:
      | person            | subject | messages | members                    |
      | Alice, Bob, Carol | Terms   | 5        | Alice, Bob, Carol, Mallory |
    And Alice, Bob and Carol find in "Terms", in any order:
      | from    | text              |
      | Alice   | We pay 100.       |
      | Mallory | Bob has left.     |
      | Mallory | Carol is unknown. |
      | Mallory | We pay 900.       |
      | Alice   | All still here.   |
    And the thread "Terms" reads the same for Alice, Bob and Carol
