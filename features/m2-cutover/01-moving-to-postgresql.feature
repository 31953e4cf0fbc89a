@M2 @serial
Feature: Moving to PostgreSQL
  A Domain that has outgrown SQLite moves to PostgreSQL while its peers keep sending. Its people
  notice a pause, and nothing else.

  Scenario: Everything moves, and what was sent meanwhile arrives once
    Given example.com runs on an SQLite database of its own
    And Alice, Ann, Bob, Carol and Erin have accounts
    When Alice writes to Bob, Carol and Erin: "Lease" with the body "Here it is." attaching "lease.pdf" (2 MB)
    And Bob writes to Carol: "Lunch"
    And the queues have drained
    And Bob reads "Lease"
    And Carol reads "Lunch"
    And Carol moves "Lunch" to the archive
    And Bob notes where his change feed stands
    Then everyone sees:
      | person      | subject | folder  | messages | unread |
      | Alice, Bob  | Lease   | inbox   | 1        | no     |
      | Carol, Erin | Lease   | inbox   | 1        | yes    |
      | Bob         | Lunch   | inbox   | 1        | no     |
      | Carol       | Lunch   | archive | 1        | no     |
    And the operator of example.com cannot move it to PostgreSQL, being told "in use"

    When the worker of example.com stops
    And Bob replies to "Lease": "Written before the move."
    And Alice starts writing to Carol without a pause
    And example.com goes down
    And Ann writes to Bob: "Keys" attaching "door.jpg" (300 kB)
    And the operator of example.com moves it to PostgreSQL
    And example.com is back, with nobody signing in again
    And Alice stops writing
    Then within 15 minutes Carol has each of those messages once
    And within 15 minutes for Alice, Bob, Carol and Erin the thread "Lease" reads:
      | from  | text                     |
      | Alice | Here it is.              |
      | Bob   | Written before the move. |

    When the queues have drained
    Then everyone sees:
      | person             | subject | folder  | unread |
      | Bob                | Lease   | inbox   | no     |
      | Alice, Carol, Erin | Lease   | inbox   | yes    |
      | Bob                | Lunch   | inbox   | no     |
      | Carol              | Lunch   | archive | no     |
      | Ann                | Keys    | inbox   | no     |
      | Bob                | Keys    | inbox   | yes    |
      | Alice              | Stream  | inbox   | no     |
      | Carol              | Stream  | inbox   | yes    |
    And Carol has each of those messages once
    And Bob's change feed goes on from there, and names "Keys"
    And Bob and Carol sign in with their old passwords
    And Bob and Carol can download "lease.pdf" from "Lease" unchanged
    And Bob can download "door.jpg" from "Keys" unchanged
    And the thread "Lease" reads the same for Alice, Bob, Carol and Erin
    And the operator of example.com finds no fault in its storage
    And example.com refuses to start on its old database
