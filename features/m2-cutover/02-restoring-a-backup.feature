@M2 @serial
Feature: Restoring a backup
  A Domain that loses its disk comes back as it was at its last backup, with the same key. What it
  had not accepted yet still arrives. What it accepted after the backup is lost to it alone.

  Scenario: The disk is lost some time after a backup
    Given example.com runs on an SQLite database of its own
    And Alice, Ann, Bob and Carol have accounts
    When Alice writes to Ann, Bob and Carol: "Audit" with the body "Figures." attaching "books.csv" (1 MB)
    And the queues have drained
    And Bob reads "Audit"
    And the worker of example.com stops
    And Bob replies to "Audit": "Queued at the backup."
    And the operator of example.com makes a backup
    And the worker of example.com starts
    And the queues have drained
    And Alice replies to "Audit": "Accepted after the backup."
    And the queues have drained
    And Bob notes where his change feed stands
    Then everyone sees:
      | person                 | subject | messages |
      | Alice, Ann, Bob, Carol | Audit   | 3        |
    And the operator of example.com cannot restore over its data, being told "overwrites nothing"

    When example.com is killed
    And the data folder of example.com is lost
    And Ann replies to "Audit": "Sent during the outage."
    And the operator of example.com restores the backup
    And example.com is back, with nobody signing in again
    Then the old session of Bob has ended
    And Bob and Carol sign in with their old passwords
    And Bob's change feed tells him to fetch everything again
    And within 15 minutes for Bob and Carol the thread "Audit" reads:
      | from  | text                    |
      | Alice | Figures.                |
      | Bob   | Queued at the backup.   |
      | Ann   | Sent during the outage. |
    And Bob and Carol can download "books.csv" from "Audit" unchanged

    When Carol replies to "Audit": "We are back."
    And the queues have drained
    Then for Alice and Ann the thread "Audit" reads:
      | from  | text                       |
      | Alice | Figures.                   |
      | Bob   | Queued at the backup.      |
      | Alice | Accepted after the backup. |
      | Ann   | Sent during the outage.    |
      | Carol | We are back.               |
    And everyone sees:
      | person     | subject | messages |
      | Alice, Ann | Audit   | 5        |
      | Bob, Carol | Audit   | 4        |
    And 103mail.com has pinned the current key of example.com
    And the operator of example.com finds no fault in its storage
