@M4
Feature: Signing up with a real address
  An account opens once its owner has used a link that was sent to their ordinary inbox.

  Background:
    Given Alice, Ann, Bob and Carol have accounts

  Scenario: Mail waits for an account until it is confirmed
    When Chris signs up as Chris with the real address chris@gmail.test
    And Alice writes to Chris: "Welcome aboard" with the body "The key is under the mat."
    And the queues have drained
    Then it is refused with 401 invalid_credentials when someone signs in as Chris with the usual password
    When a mail scanner opens the signup link for Chris sent to chris@gmail.test
    And Chris confirms Chris by the newest link sent to chris@gmail.test
    Then everyone sees:
      | person | folder | subject        | messages | unread |
      | Alice  | inbox  | Welcome aboard | 1        | no     |
      | Chris  | inbox  | Welcome aboard | 1        | yes    |
    And it is refused with 410 link_used when Chris confirms Chris by the newest link sent to chris@gmail.test
    When Chris replies to "Welcome aboard": "Found it."
    Then within 60 seconds the ordinary inboxes hold:
      | to               | subject                             | link        |
      | chris@gmail.test | Confirm your account at example.com | signup      |
      | alice@gmail.test | New mail at 103mail.com             | unsubscribe |
    And the thread "Welcome aboard" reads the same for Alice and Chris
    And no email has left any Domain containing:
      | Welcome aboard |
      | under the mat  |
      | Found it       |

  Scenario: Only the email says that an address is taken
    When Dave signs up as Bob with the real address Dave
    And Ann signs up as annie@103mail.com with the real address ann@gmail.test
    And the queues have drained
    Then the ordinary inboxes hold:
      | to             | subject                                    | link |
      | Dave           | That address is taken at example.com       | none |
      | ann@gmail.test | You already have an account at 103mail.com | none |
    And someone signs in as Bob with the usual password
    And nobody sees anything

  @serial
  Scenario: A link expires, and a new one opens the same mailbox
    When Chris signs up as Chris with the real address chris@gmail.test
    And Alice writes to Chris: "Still there?"
    And the queues have drained
    And 25 hours pass
    Then it is refused with 410 link_expired when Chris confirms Chris by the newest link sent to chris@gmail.test
    When Chris signs up as Chris with the real address chris@gmail.test
    And the queues have drained
    And Chris confirms Chris by the newest link sent to chris@gmail.test
    Then everyone sees:
      | person | subject      | messages | unread |
      | Alice  | Still there? | 1        | no     |
      | Chris  | Still there? | 1        | yes    |
