@M7 @rfc-15
Feature: Meetings
  An organizer calls people on any Domain to a meeting. Everyone sees the same time and the same
  answers, whatever is down meanwhile, and nobody else can change it.

  Background:
    Given Alice, Ann, Bob, Carol and Erin have accounts

  @rfc-15.2 @rfc-15.3 @rfc-15.5
  Scenario: Three Domains agree on a time, and then it is called off
    When Alice calls Ann, Bob and Erin to "Survey" on 2040-05-07 at 09:00 UTC
    And the queues have drained
    And Bob answers no to the meeting "Survey"
    And Erin answers maybe to the meeting "Survey"
    Then within 30 seconds the agendas show:
      | person                | title  | start (UTC)      | yes   | no  | maybe | silent |
      | Alice, Ann, Bob, Erin | Survey | 2040-05-07 09:00 | Alice | Bob | Erin  | Ann    |
    And it is refused with 403 not_organizer when Bob reschedules "Survey" to 2040-05-08 at 14:00

    When Alice reschedules "Survey" to 2040-05-08 at 14:00
    And the queues have drained
    And Bob answers yes to the meeting "Survey"
    Then within 30 seconds the agendas show:
      | person                | start (UTC)      | yes        | no | status    |
      | Alice, Ann, Bob, Erin | 2040-05-08 14:00 | Alice, Bob |    | confirmed |

    When Alice cancels the meeting "Survey"
    Then within 30 seconds the agendas show:
      | person                | status    |
      | Alice, Ann, Bob, Erin | cancelled |
    And Erin sees the revisions 1, 2, 3 of "Survey"

  @rfc-15.4
  Scenario: A newcomer learns the answers, and someone removed learns nothing more
    Given Alice calls Ann and Bob to "Audit" on 2040-05-07 at 09:00 UTC
    And the queues have drained
    And Bob answers yes to the meeting "Audit"
    When Alice takes Ann off the meeting "Audit"
    And Alice adds Erin to the meeting "Audit"
    And Alice reschedules "Audit" to 2040-05-09 at 11:00
    Then within 30 seconds the agendas show:
      | person           | start (UTC)      | status    | yes        |
      | Alice, Bob, Erin | 2040-05-09 11:00 | confirmed | Alice, Bob |
      | Ann              | 2040-05-07 09:00 | cancelled | Alice, Bob |
    And Erin sees the revisions 3, 4 of "Audit"
    And Ann sees the revisions 1 of "Audit"

  @rfc-15.4
  Scenario Outline: Someone who cannot be invited is reported and dropped
    When Alice calls Bob and <guest> to "Picnic" on 2040-05-07 at 12:00 UTC
    Then within 30 seconds the agendas show:
      | person     | title  | silent |
      | Alice, Bob | Picnic | Bob    |
    And everyone sees:
      | person | subject                   |
      | Alice  | Invitation failed: Picnic |

    Examples:
      | guest              | because                    |
      | nobody@example.com | there is no such account   |
      | Dave               | he has only ordinary email |
      | Tess               | her Domain has no calendar |

  @rfc-15.6
  Scenario: A weekly series keeps its local time when the clocks change
    When Alice calls Bob to "Stand-up" on 2040-03-12 at 09:00 in Europe/Berlin, weekly, 4 times
    And Alice cancels the 2040-03-19 of the meeting "Stand-up"
    And the queues have drained
    And Bob answers yes to the meeting "Stand-up"
    And Bob answers no to the 2040-04-02 of the meeting "Stand-up"
    Then within 30 seconds the agendas show:
      | person     | start (UTC)      | status    | no  |
      | Alice, Bob | 2040-03-12 08:00 | confirmed |     |
      | Alice, Bob | 2040-03-19 08:00 | cancelled |     |
      | Alice, Bob | 2040-03-26 07:00 | confirmed |     |
      | Alice, Bob | 2040-04-02 07:00 | confirmed | Bob |

  @serial @outage @rfc-15.3 @rfc-15.5
  Scenario: A Domain that was down catches up with revisions and answers
    Given example.com goes down
    When Alice calls Bob and Erin to "Launch" on 2040-05-07 at 09:00 UTC
    And Alice reschedules "Launch" to 2040-05-08 at 10:00
    And 26 hours pass
    And Erin answers yes to the meeting "Launch"
    And example.com comes back
    Then within 30 minutes the agendas show:
      | person           | start (UTC)      | yes         | silent |
      | Alice, Bob, Erin | 2040-05-08 10:00 | Alice, Erin | Bob    |
    And Bob sees the revisions 1, 2 of "Launch"

  @rfc-15.7
  Scenario: Deleting a meeting hides it until it changes, and is not declining
    Given Alice calls Bob to "Review" on 2040-05-07 at 09:00 UTC
    And the queues have drained
    When Bob hides the meeting "Review"
    And the queues have drained
    Then the agendas show:
      | person | title  | silent |
      | Alice  | Review | Bob    |

    When Alice reschedules "Review" to 2040-05-08 at 09:00
    Then within 30 seconds the agendas show:
      | person     | start (UTC)      |
      | Alice, Bob | 2040-05-08 09:00 |

  @protocol @rfc-15.2 @rfc-15.3 @rfc-15.6
  Scenario: A forged or unreadable revision changes nothing
    Given Alice calls Bob to "Budget" on 2040-05-07 at 09:00 UTC
    And the queues have drained
    When the test peer sends Bob a revision of "Budget" from Mallory
    Then the test peer is answered 400 organizer_mismatch
    When the test peer sends Bob a revision of "Budget" from Alice
    Then the test peer is answered 401 sender_mismatch
    When the test peer sends Bob a revision of "Landing" from Tess, with:
      | field     | value          |
      | time_zone | "Mars/Olympus" |
    Then the test peer is answered 400 unknown_time_zone
    When the test peer sends Bob a revision of "Landing" from Tess, with:
      | field  | value                                       |
      | repeat | {"frequency": "monthly", "set_position": 2} |
    Then the test peer is answered 400 unsupported_repeat
    When the test peer sends Bob a revision of "Landing" from Tess, with:
      | field | value                  |
      | end   | "2040-06-01T02:00:00Z" |
    Then the test peer is answered 400 schema_violation
    And the agendas show:
      | person     | title  | start (UTC)      |
      | Alice, Bob | Budget | 2040-05-07 09:00 |
