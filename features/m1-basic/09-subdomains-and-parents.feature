@M1 @rfc-4.1.1
Feature: Subdomains and parents
  mail.acme.test and acme.test are strangers: each has its own host, key, people and troubles.

  Background:
    Given Alice, Erin, Eddie, Pete and Priya have accounts

  @rfc-4.1
  Scenario: Each gets its own envelope, and only its own mail
    When Alice writes to Erin and Pete: "Merger" with the body "For both of you."
    And Alice writes to Eddie: "Staffing" with the body "For the subdomain alone."
    And Priya writes to Alice: "Board" with the body "For the parent alone."
    Then within 30 seconds everyone sees:
      | person            | subject  | members           |
      | Alice, Erin, Pete | Merger   | Alice, Erin, Pete |
      | Alice, Eddie      | Staffing | Alice, Eddie      |
      | Alice, Priya      | Board    | Alice, Priya      |

    When Erin replies to "Merger": "The subdomain agrees."
    And Pete replies to "Merger": "So does the parent."
    And the queues have drained
    Then for Alice, Erin and Pete the thread "Merger" reads:
      | from  | text                  |
      | Alice | For both of you.      |
      | Erin  | The subdomain agrees. |
      | Pete  | So does the parent.   |
    And the envelopes from Alice, Erin and Pete are:
      | from  | to             | recipients |
      | Alice | mail.acme.test | Erin       |
      | Alice | mail.acme.test | Eddie      |
      | Alice | acme.test      | Pete       |
      | Erin  | 103mail.com    | Alice      |
      | Erin  | acme.test      | Pete       |
      | Pete  | 103mail.com    | Alice      |
      | Pete  | mail.acme.test | Erin       |
    And 103mail.com has pinned the current key of acme.test and mail.acme.test
    And acme.test and mail.acme.test hold accounts only for their own people
    And no request to acme.test has contained:
      | For the subdomain alone. |
    And no request to mail.acme.test has contained:
      | For the parent alone. |

  Scenario: A name on one is not a name on the other
    When Alice writes to erin@acme.test: "Upwards"
    And Alice writes to pete@mail.acme.test: "Downwards"
    And the queues have drained
    Then everyone sees:
      | person | subject                    |
      | Alice  | Upwards                    |
      | Alice  | Delivery failed: Upwards   |
      | Alice  | Downwards                  |
      | Alice  | Delivery failed: Downwards |

  @protocol @rfc-6.2 @rfc-9.3
  Scenario: Neither can speak for the other
    When the test peer sends "Orders" from Erin to Alice in each of these ways, and is answered:
      | with                    | answer              |
      | the key of acme.test    | 401 bad_signature   |
      | acme.test as the signer | 401 sender_mismatch |
    And the test peer sends "Orders" from Pete to Alice in each of these ways, and is answered:
      | with                         | answer              |
      | the key of mail.acme.test    | 401 bad_signature   |
      | mail.acme.test as the signer | 401 sender_mismatch |
    And the test peer sends "Orders" from Tess to Pete, with Erin among the recipients: "Pass it on."
    Then the test peer is answered 400 not_registrar
    And nobody sees anything

  @serial @rfc-9.7
  Scenario: Blocking the parent leaves the subdomain alone
    Given the operator of 103mail.com blocks acme.test
    When Erin writes to Alice: "From below"
    And Pete writes to Alice: "From above"
    And Alice writes to Eddie: "Going down"
    And the queues have drained
    Then everyone sees:
      | person       | subject                     |
      | Alice, Erin  | From below                  |
      | Alice, Eddie | Going down                  |
      | Pete         | From above                  |
      | Pete         | Delivery failed: From above |
