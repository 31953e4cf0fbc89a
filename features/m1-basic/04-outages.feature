@M1 @outage @rfc-3 @rfc-6.4
Feature: Outages
  A message that was accepted arrives, once, however long a Domain is away. Trouble with one Domain
  delays nothing that is meant for another.

  Background:
    Given Alice, Ann, Bob, Carol and Erin have accounts
    And Alice writes to Ann, Bob, Carol and Erin: "Launch" with the body "Ready?"
    And the queues have drained
    And everyone sees:
      | person                       | subject | messages |
      | Alice, Ann, Bob, Carol, Erin | Launch  | 1        |

  @serial @rfc-4.3
  Scenario: One Domain is down for hours, and catches up
    Given example.com goes down
    When Alice replies to "Launch": "We start at nine."
    Then within 30 seconds everyone sees:
      | person           | subject | messages |
      | Alice, Ann, Erin | Launch  | 2        |

    When Erin replies to "Launch": "Nine suits me."
    And 26 hours pass
    Then within 30 seconds Alice sees the delivery of "Launch" as:
      | to         | state     |
      | Ann, Erin  | delivered |
      | Bob, Carol | delayed   |

    When example.com comes back
    Then within 15 minutes for Alice, Ann, Bob, Carol and Erin the thread "Launch" reads:
      | from  | text              |
      | Alice | Ready?            |
      | Alice | We start at nine. |
      | Erin  | Nine suits me.    |

    When the queues have drained
    Then everyone sees:
      | person                       | subject | messages | members                      |
      | Alice, Ann, Bob, Carol, Erin | Launch  | 3        | Alice, Ann, Bob, Carol, Erin |
    And Alice sees the delivery of "Launch" as:
      | to                    | state     |
      | Ann, Bob, Carol, Erin | delivered |
    And registrar.test holds accounts only for its own people

  @serial
  Scenario: Two Domains are down, one of them the thread's first, and come back one by one
    Given 103mail.com and mail.acme.test go down
    When Bob replies to "Launch": "Anyone there?"
    And Carol leaves "Launch"
    Then everyone sees:
      | person     | subject | messages | members               |
      | Bob, Carol | Launch  | 2        | Alice, Ann, Bob, Erin |

    When mail.acme.test comes back
    Then within 15 minutes everyone sees:
      | person           | subject | messages | members               |
      | Bob, Carol, Erin | Launch  | 2        | Alice, Ann, Bob, Erin |

    When Erin replies to "Launch": "I am."
    And 103mail.com comes back
    Then within 15 minutes for Alice, Ann, Bob and Erin the thread "Launch" reads:
      | from  | text          |
      | Alice | Ready?        |
      | Bob   | Anyone there? |
      | Carol | (left Carol)  |
      | Erin  | I am.         |

    When the queues have drained
    Then everyone sees:
      | person                | subject | messages | members               |
      | Alice, Ann, Bob, Erin | Launch  | 3        | Alice, Ann, Bob, Erin |
      | Carol                 | Launch  | 2        | Alice, Ann, Bob, Erin |

  @serial
  Scenario: The sender is killed in the middle of a delivery
    Given example.com takes requests and never answers
    When Alice replies to "Launch": "Counting down."
    Then within 30 seconds a request has met the fault at example.com

    When 103mail.com is killed
    And example.com recovers
    And 103mail.com comes back
    And the queues have drained
    Then everyone sees:
      | person                       | subject | messages | snippet        |
      | Alice, Ann, Bob, Carol, Erin | Launch  | 2        | Counting down. |
    And the thread "Launch" reads the same for everyone
    And the envelopes from Alice are:
      | to                          | state |
      | example.com, mail.acme.test | done  |
      | example.com, mail.acme.test | done  |

  Scenario: A peer that hangs delays no other
    Given peer.test takes requests and never answers
    When Alice writes to Tess: "First try"
    And Alice writes to Tess: "Second try"
    Then within 30 seconds a request has met the fault at peer.test

    When Alice writes to Tess and Bob: "Third try"
    And Alice replies to "Launch": "No waiting."
    Then within 15 seconds everyone sees:
      | person                       | subject    | messages |
      | Alice, Ann, Bob, Carol, Erin | Launch     | 2        |
      | Alice                        | First try  | 1        |
      | Alice                        | Second try | 1        |
      | Alice, Bob                   | Third try  | 1        |
    And the test peer has received nothing

    When peer.test recovers
    And the queues have drained
    Then the test peer has received:
      | subject    |
      | First try  |
      | Second try |
      | Third try  |

  Scenario: An envelope that always fails holds up none behind it
    Given peer.test answers 500 server_error to "This one trips a bug."
    When Ann writes to Tess: "Poison" with the body "This one trips a bug."
    Then within 30 seconds a request has met the fault at peer.test

    When Ann writes to Tess: "Harmless"
    Then within 30 seconds the test peer has received:
      | subject  |
      | Harmless |

    When peer.test recovers
    And the queues have drained
    Then the envelopes from Ann are:
      | to        | state | answers  |
      | peer.test | done  | 202      |
      | peer.test | done  | 500, 202 |
    And the test peer has received:
      | subject  |
      | Harmless |
      | Poison   |

  @serial
  Scenario: A 429 is respected for as long as it asks
    Given example.com answers 429 rate_limited once, asking for 20 minutes
    When Alice replies to "Launch": "First."
    Then within 30 seconds Alice sees the delivery of "Launch" as:
      | to         | state     |
      | Ann, Erin  | delivered |
      | Bob, Carol | delayed   |

    When Ann replies to "Launch": "Second."
    And 15 minutes pass
    Then within 30 seconds everyone sees:
      | person           | subject | messages |
      | Alice, Ann, Erin | Launch  | 3        |
      | Bob, Carol       | Launch  | 1        |
    And within 10 minutes the thread "Launch" reads the same for everyone
    And example.com was left alone for 20 minutes after its 429

  @serial @rfc-6.5
  Scenario: Past the retry budget the author is told, and the message is still sent when it can be
    Given example.com answers 503 to everything
    When Alice replies to "Launch": "Do not miss this."
    And 71 hours pass
    Then within 30 seconds everyone sees:
      | person           | subject | messages |
      | Alice, Ann, Erin | Launch  | 2        |
      | Bob, Carol       | Launch  | 1        |

    When 2 hours pass
    Then within 15 minutes everyone sees:
      | person           | subject                 | messages |
      | Alice, Ann, Erin | Launch                  | 2        |
      | Bob, Carol       | Launch                  | 1        |
      | Alice            | Delivery failed: Launch | 1        |

    When 5 days pass
    And example.com recovers
    And Bob replies to "Launch": "We are back."
    Then within 30 seconds for Alice, Ann, Bob, Carol and Erin the thread "Launch" reads:
      | from  | text              |
      | Alice | Ready?            |
      | Alice | Do not miss this. |
      | Bob   | We are back.      |

    When the queues have drained
    Then everyone sees:
      | person                       | subject                 | messages |
      | Alice, Ann, Bob, Carol, Erin | Launch                  | 3        |
      | Alice                        | Delivery failed: Launch | 1        |
    And Alice sees the delivery of "Launch" as:
      | to                    | state     |
      | Ann, Bob, Carol, Erin | delivered |
