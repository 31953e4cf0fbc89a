@M3 @live
Feature: Real Domains
  The same journey between two running Domains, on the accounts that THREADPOST_LIVE_ACCOUNTS names:
  Alice and Ann on one, Bob and Carol on the other. docs/stories.md has the safety rules.

  Background:
    Given Alice, Ann, Bob and Carol have accounts

  Scenario: Both Domains can be found, and people can sign in
    Then everyone's Domain publishes a valid descriptor
    And everyone can open their mailbox

  @writes
  Scenario: A whole conversation
    When Alice writes to Ann and Bob: "Charter" with the body "Draft attached." attaching "draft.odt" (30 kB)
    Then within 2 minutes everyone sees:
      | person   | subject | messages | unread | members         |
      | Alice    | Charter | 1        | no     | Alice, Ann, Bob |
      | Ann, Bob | Charter | 1        | yes    | Alice, Ann, Bob |

    When Bob replies to "Charter": "My notes." attaching "notes.txt" (2 kB)
    And Bob invites Carol to "Charter"
    Then within 2 minutes everyone sees:
      | person                 | subject | messages | members                |
      | Alice, Ann, Bob, Carol | Charter | 2        | Alice, Ann, Bob, Carol |
    And Carol can download "draft.odt" from "Charter" unchanged
    And Alice can download "notes.txt" from "Charter" unchanged

    When Bob leaves "Charter"
    And Carol replies to "Charter": "Then we three sign."
    Then within 2 minutes for Alice, Ann and Carol the thread "Charter" reads:
      | from  | text                |
      | Alice | Draft attached.     |
      | Bob   | My notes.           |
      | Bob   | (added Carol)       |
      | Bob   | (left Bob)          |
      | Carol | Then we three sign. |
    And the thread "Charter" reads the same for Alice, Ann and Carol
