@M1 @rfc-5.6
Feature: Membership
  Nobody forwards: people are invited, and then see the whole thread. Anyone may leave, and nobody
  can be made to.

  Background:
    Given Alice, Ann, Bob, Carol, Erin and Eddie have accounts
    And Alice writes to Bob and Carol: "Survey" with the body "Here is the site." attaching "site.png" (40 kB)
    And within 30 seconds everyone sees:
      | person            | subject | messages | members           |
      | Alice, Bob, Carol | Survey  | 1        | Alice, Bob, Carol |

  Scenario: A newcomer on a new Domain gets all history and files, also from someone who left
    When Bob replies to "Survey": "Depths attached." attaching "depths.csv" (3 kB)
    Then within 30 seconds everyone sees:
      | person            | subject | messages |
      | Alice, Bob, Carol | Survey  | 2        |

    When Alice leaves "Survey"
    Then within 30 seconds everyone sees:
      | person            | subject | messages | members    |
      | Alice, Bob, Carol | Survey  | 2        | Bob, Carol |

    When Carol invites Erin to "Survey"
    Then within 30 seconds for Bob, Carol and Erin the thread "Survey" reads:
      | from  | text              | files      |
      | Alice | Here is the site. | site.png   |
      | Bob   | Depths attached.  | depths.csv |
      | Alice | (left Alice)      |            |
      | Carol | (added Erin)      |            |
    And Erin can download "site.png" from "Survey" unchanged
    And Erin can download "depths.csv" from "Survey" unchanged

    When Erin replies to "Survey": "Caught up, thanks."
    And the queues have drained
    Then everyone sees:
      | person           | folder | subject | messages | unread |
      | Alice            | inbox  | Survey  | 2        | yes    |
      | Bob, Carol, Erin | inbox  | Survey  | 3        | yes    |
    And the thread "Survey" reads the same for Bob, Carol and Erin
    And the envelopes from Alice and Bob are:
      | from  | to             | carries | state |
      | Alice | example.com    | message | done  |
      | Alice | example.com    | notice  | done  |
      | Alice | mail.acme.test | history | done  |
      | Alice | mail.acme.test | history | done  |
      | Bob   | 103mail.com    | message | done  |
      | Bob   | mail.acme.test | history | done  |
    And no request to 103mail.com has contained:
      | Caught up, thanks. |

  Scenario: A newcomer on a Domain that is already there needs no history sent
    When Bob invites Ann to "Survey"
    And the queues have drained
    Then everyone sees:
      | person          | folder | subject | messages | unread | members                |
      | Alice           | inbox  | Survey  | 1        | no     | Alice, Ann, Bob, Carol |
      | Ann, Bob, Carol | inbox  | Survey  | 1        | yes    | Alice, Ann, Bob, Carol |
    And Ann can download "site.png" from "Survey" unchanged
    And the thread "Survey" reads the same for Alice, Ann, Bob and Carol
    And the envelopes from Alice and Bob are:
      | from  | to          | carries |
      | Alice | example.com | message |
      | Bob   | 103mail.com | notice  |

  Scenario: Someone leaves, hears nothing more, and is invited back
    When Bob leaves "Survey"
    Then within 30 seconds everyone sees:
      | person            | subject | members      |
      | Alice, Bob, Carol | Survey  | Alice, Carol |
    And it is refused with 403 not_a_member when Bob replies to "Survey": "One more thing."
    And it is refused with 403 not_a_member when Bob invites Bob to "Survey"

    When Alice replies to "Survey": "We go on without Bob."
    And the queues have drained
    Then everyone sees:
      | person       | subject | messages | snippet               |
      | Alice, Carol | Survey  | 2        | We go on without Bob. |
      | Bob          | Survey  | 1        | Here is the site.     |
    And for Bob the thread "Survey" reads:
      | from  | text              |
      | Alice | Here is the site. |
      | Bob   | (left Bob)        |

    When Alice invites Bob to "Survey"
    Then within 30 seconds everyone sees:
      | person            | subject | messages | members           |
      | Alice, Bob, Carol | Survey  | 2        | Alice, Bob, Carol |

    When Bob replies to "Survey": "Back again."
    And the queues have drained
    Then for Alice, Bob and Carol the thread "Survey" reads:
      | from  | text                  |
      | Alice | Here is the site.     |
      | Bob   | (left Bob)            |
      | Alice | We go on without Bob. |
      | Alice | (added Bob)           |
      | Bob   | Back again.           |

  Scenario: Invitations and a reply cross on their way
    Given Pete has an account
    And 103mail.com answers 425 too_early to everything
    And example.com answers 425 too_early to everything
    When Alice invites Erin and Ann to "Survey"
    And Bob invites Erin and Pete to "Survey"
    And Carol replies to "Survey": "Who else should be here?"
    Then within 30 seconds a request has met the fault at 103mail.com
    And within 30 seconds a request has met the fault at example.com

    When 103mail.com and example.com recover
    And the queues have drained
    Then everyone sees:
      | person                             | subject | messages | members                            |
      | Alice, Ann, Bob, Carol, Erin, Pete | Survey  | 2        | Alice, Ann, Bob, Carol, Erin, Pete |
    And for Alice, Ann, Bob, Carol, Erin and Pete the thread "Survey" reads:
      | from  | text                     | files    |
      | Alice | Here is the site.        | site.png |
      | Alice | (added Ann, Erin)        |          |
      | Bob   | (added Erin, Pete)       |          |
      | Carol | Who else should be here? |          |

  Scenario: Nobody removes another, not even who started the thread
    Then it is refused with 403 when Alice removes Bob from "Survey"
    And it is refused with 403 when Bob removes Carol from "Survey"
    And it is refused with 403 when Carol removes Alice from "Survey"

    When Alice replies to "Survey": "Still three of us."
    And the queues have drained
    Then everyone sees:
      | person            | subject | messages | members           |
      | Alice, Bob, Carol | Survey  | 2        | Alice, Bob, Carol |
    And for Alice, Bob and Carol the thread "Survey" reads:
      | from  | text               |
      | Alice | Here is the site.  |
      | Alice | Still three of us. |
