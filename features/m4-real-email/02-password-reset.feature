@M4
Feature: Resetting a password
  The link goes to the account's real address, and nobody else learns that there is an account.

  Scenario: A reset follows the real address, and ends the old password and sessions
    Given Alice, Ann, Bob and Carol have accounts
    When Bob writes to Alice: "Ledger" with the body "Page nine is wrong."
    And someone asks to reset the password of nobody@example.com
    And someone asks to reset the password of Bob
    And a mail scanner opens the reset link for Bob sent to bob@gmail.test
    And Bob confirms robert@gmail.test as a new real address
    Then it is refused with 410 link_replaced when Bob sets a new password by the newest link sent to bob@gmail.test
    When someone asks to reset the password of Bob
    And Bob sets a new password by the newest link sent to robert@gmail.test
    Then it is refused with 401 unauthorized when Bob goes on with the old session
    And it is refused with 401 invalid_credentials when someone signs in as Bob with the usual password
    And it is refused with 410 link_used when Bob sets a new password by the newest link sent to robert@gmail.test
    When Bob signs in with the new password
    And the queues have drained
    Then everyone sees:
      | person | subject | messages | unread |
      | Alice  | Ledger  | 1        | yes    |
      | Bob    | Ledger  | 1        | no     |
    And within 60 seconds the ordinary inboxes hold:
      | to                | subject                                       | link        |
      | alice@gmail.test  | New mail at 103mail.com                       | unsubscribe |
      | bob@gmail.test    | Reset your password at example.com            | reset       |
      | bob@gmail.test    | Your email address was changed at example.com | none        |
      | robert@gmail.test | Confirm your email address for example.com    | real-email  |
      | robert@gmail.test | Reset your password at example.com            | reset       |
    And no email has left any Domain containing:
      | Ledger    |
      | Page nine |
