@M3
Feature: The live stories are safe on real accounts
  They are rehearsed here on the stack's own Domains, in mailboxes that hold mail of the same subject.

  Background:
    Given Alice, Ann, Bob and Carol have accounts
    And Bob writes to Alice and Carol: "Charter" with the body "Real mail."
    And the queues have drained

  Scenario: They write nothing unless allowed to, and never run in CI
    When the live stories run on these accounts
    Then of the live stories 1 passed and 1 did not run

    When the live stories run on these accounts with CI=true
    Then of the live stories 0 passed and 2 did not run
    And the envelopes from Alice, Ann, Bob and Carol are:
      | from | to          |
      | Bob  | 103mail.com |

  Scenario: Allowed to write, they leave every mailbox as they found it
    When the live stories run on these accounts with THREADPOST_LIVE_WRITES=1
    Then of the live stories 2 passed and 0 did not run

    When the queues have drained
    Then everyone sees:
      | person       | folder | subject | messages | unread | members           |
      | Bob          | inbox  | Charter | 1        | no     | Alice, Bob, Carol |
      | Alice, Carol | inbox  | Charter | 1        | yes    | Alice, Bob, Carol |
