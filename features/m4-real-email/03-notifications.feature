@M4
Feature: Notifications of new mail
  They say that there is mail and nothing of what it is, at most once an hour.

  @serial
  Scenario: Notifications are spaced out, and stop when turned off
    Given Alice, Ann, Bob and Carol have accounts
    When Alice writes to Bob and Carol: "Quarry survey" with the body "Granite throughout." attaching "strata.pdf" (2 kB)
    Then within 60 seconds the ordinary inboxes hold:
      | to               | subject                 |
      | bob@gmail.test   | New mail at example.com |
      | carol@gmail.test | New mail at example.com |
    When Carol turns notifications off by the newest link sent to carol@gmail.test
    And Alice replies to "Quarry survey": "Some basalt too."
    And Alice replies to "Quarry survey": "And a little slate."
    And the queues have drained
    Then the ordinary inboxes hold:
      | to               | subject                 |
      | bob@gmail.test   | New mail at example.com |
      | carol@gmail.test | New mail at example.com |
    When 61 minutes pass
    Then within 60 seconds the ordinary inboxes hold:
      | to               | subject                 |
      | bob@gmail.test   | New mail at example.com |
      | bob@gmail.test   | New mail at example.com |
      | carol@gmail.test | New mail at example.com |
    And everyone sees:
      | person     | subject       | messages | unread |
      | Alice      | Quarry survey | 3        | no     |
      | Bob, Carol | Quarry survey | 3        | yes    |
    And no email has left any Domain containing:
      | Quarry  |
      | Granite |
      | basalt  |
      | strata  |
