@M1
Feature: A project thread across three Domains
  People on different Domains share one conversation. Each Domain holds its own copy, every copy
  reads the same, and what a person does with theirs is nobody else's business.

  @rfc-3 @rfc-4.1 @rfc-4.2 @rfc-5.5
  Scenario: Three Domains reply and agree
    Given Alice, Ann, Arjen, Bob, Carol, Erin and Eddie have accounts
    Then everyone's Domain publishes a valid descriptor

    When Alice writes to Ann, Bob, Carol and Erin: "Harbour permit" with the body "The form is due on Friday."
    Then within 30 seconds everyone sees:
      | person                | folder | subject        | messages | unread | members                      |
      | Alice                 | inbox  | Harbour permit | 1        | no     | Alice, Ann, Bob, Carol, Erin |
      | Ann, Bob, Carol, Erin | inbox  | Harbour permit | 1        | yes    | Alice, Ann, Bob, Carol, Erin |
    And 103mail.com has pinned the current key of example.com and mail.acme.test

    When Bob reads "Harbour permit"
    And Bob replies to "Harbour permit": "I have the drawings."
    Then within 30 seconds everyone sees:
      | person                  | folder | subject        | messages | unread | from |
      | Bob                     | inbox  | Harbour permit | 2        | no     | Bob  |
      | Alice, Ann, Carol, Erin | inbox  | Harbour permit | 2        | yes    | Bob  |

    When Erin reads "Harbour permit"
    And Erin replies to "Harbour permit": "Grüße, 鈴虫 and <b>fees</b> are paid."
    Then within 30 seconds for Alice, Ann, Bob, Carol and Erin the thread "Harbour permit" reads:
      | from  | text                                  |
      | Alice | The form is due on Friday.            |
      | Bob   | I have the drawings.                  |
      | Erin  | Grüße, 鈴虫 and <b>fees</b> are paid. |

    When the queues have drained
    Then everyone sees:
      | person                 | folder | subject        | messages | unread | from |
      | Erin                   | inbox  | Harbour permit | 3        | no     | Erin |
      | Alice, Ann, Bob, Carol | inbox  | Harbour permit | 3        | yes    | Erin |
    And the thread "Harbour permit" reads the same for Alice, Ann, Bob, Carol and Erin
    And Alice sees the delivery of "Harbour permit" as:
      | to                    | state     |
      | Ann, Bob, Carol, Erin | delivered |
    And the envelopes from Alice, Bob and Erin are:
      | from  | to             | recipients | state |
      | Alice | example.com    | Bob, Carol | done  |
      | Alice | mail.acme.test | Erin       | done  |
      | Bob   | 103mail.com    | Alice, Ann | done  |
      | Bob   | mail.acme.test | Erin       | done  |
      | Erin  | 103mail.com    | Alice, Ann | done  |
      | Erin  | example.com    | Bob, Carol | done  |
    And 103mail.com, example.com and mail.acme.test hold accounts only for their own people
    And no email has left any Domain containing:
      | Harbour permit       |
      | due on Friday        |
      | I have the drawings. |

  @rfc-5.6
  Scenario: Read state and folders stay home
    Given Alice, Ann, Bob and Carol have accounts
    When Alice writes to Ann, Bob and Carol: "Rota"
    Then within 30 seconds everyone sees:
      | person          | folder | subject | unread |
      | Alice           | inbox  | Rota    | no     |
      | Ann, Bob, Carol | inbox  | Rota    | yes    |

    When Bob reads "Rota"
    And Bob moves "Rota" to the archive
    And Ann moves "Rota" to the spam
    And the queues have drained
    Then everyone sees:
      | person | folder  | subject | unread |
      | Alice  | inbox   | Rota    | no     |
      | Ann    | spam    | Rota    | yes    |
      | Bob    | archive | Rota    | no     |
      | Carol  | inbox   | Rota    | yes    |
    And the envelopes from Alice, Ann, Bob and Carol are:
      | from  | to          |
      | Alice | example.com |

    When Alice replies to "Rota": "Who takes Monday?"
    And the queues have drained
    Then everyone sees:
      | person     | folder | subject | messages | unread |
      | Alice      | inbox  | Rota    | 2        | no     |
      | Ann        | spam   | Rota    | 2        | yes    |
      | Bob, Carol | inbox  | Rota    | 2        | yes    |
    And the thread "Rota" reads the same for everyone

  @rfc-5.3
  Scenario: Equal subjects stay apart, even among the same people
    Given Alice, Ann, Bob and Carol have accounts
    When Alice writes to Ann, Bob and Carol: "Lunch" with the body "Noodles?"
    And Bob writes to Alice, Ann and Carol: "Lunch" with the body "Soup?"
    Then within 30 seconds everyone sees:
      | person                 | subject | messages | snippet  |
      | Alice, Ann, Bob, Carol | Lunch   | 1        | Noodles? |
      | Alice, Ann, Bob, Carol | Lunch   | 1        | Soup?    |

    When Carol replies to the "Lunch" from Alice: "Noodles it is."
    And the queues have drained
    Then everyone sees:
      | person                 | subject | messages | snippet        |
      | Alice, Ann, Bob, Carol | Lunch   | 2        | Noodles it is. |
      | Alice, Ann, Bob, Carol | Lunch   | 1        | Soup?          |
    And Ann's inbox lists, from the top:
      | subject | from  |
      | Lunch   | Carol |
      | Lunch   | Bob   |

  @protocol @rfc-5.5
  Scenario: An answer follows its question, whatever the clocks say
    Given Alice, Ann, Bob and Carol have accounts
    When the test peer sends "Tides" from Tess to Alice, Ann, Bob and Carol, with a message dated 10 minutes ahead: "When is high water?"
    Then the test peer is answered 202

    When Alice replies to "Tides": "At six."
    Then within 30 seconds everyone sees:
      | person                 | subject | messages | from  |
      | Alice, Ann, Bob, Carol | Tides   | 2        | Alice |

    When Bob replies to "Tides": "Then we sail at five."
    And the queues have drained
    Then for Alice, Ann, Bob and Carol the thread "Tides" reads:
      | from  | text                  |
      | Tess  | When is high water?   |
      | Alice | At six.               |
      | Bob   | Then we sail at five. |
