@M7 @rfc-14
Feature: Chat
  A chat is a thread with another face. It has the same order, members and history, tells an author
  who has read a message, and stays out of the mailbox.

  Background:
    Given Alice, Ann, Bob, Carol and Erin have accounts

  Scenario: Two people chat, and one of them hides it
    When Alice says to Bob: "Lunch?"
    And the queues have drained
    Then everyone's chats are:
      | person | chat       | messages | unread |
      | Alice  | with Bob   | 1        | 0      |
      | Bob    | with Alice | 1        | 1      |
    And for Alice the chat with Bob reads:
      | text   | delivered | read |
      | Lunch? | 1         | 0    |

    When Bob catches up on the chat with Alice
    And Bob says to Alice: "At noon."
    And Bob hides the chat with Alice
    And the queues have drained
    Then for Alice the chat with Bob reads:
      | from  | text     | delivered | read |
      | Alice | Lunch?   | 1         | 1    |
      | Bob   | At noon. |           |      |
    And everyone's chats are:
      | person | chat     | messages | unread |
      | Alice  | with Bob | 2        | 1      |
    And it is refused with 409 direct_chat when Alice adds Ann to the chat with Bob
    And it is refused with 409 direct_chat when Alice leaves the chat with Bob

    When Alice says to Bob: "See you there."
    And the queues have drained
    Then everyone's chats are:
      | person | chat       | messages | unread |
      | Alice  | with Bob   | 3        | 1      |
      | Bob    | with Alice | 3        | 1      |
    And nobody sees anything

  Scenario: A group gains a member, who gets the history, and loses one
    When Alice starts the group "Crew" with Ann and Bob
    And Alice says in the group "Crew": "Here is the route." attaching "route.pdf" (20 kB)
    And the queues have drained
    And Bob says in the group "Crew": "Erin knows that road."
    And Bob adds Erin to the group "Crew"
    And the queues have drained
    Then for Alice, Ann, Bob and Erin the group "Crew" reads:
      | from  | text                    | files     |
      | Alice | (added Alice, Ann, Bob) |           |
      | Alice | Here is the route.      | route.pdf |
      | Bob   | Erin knows that road.   |           |
      | Bob   | (added Erin)            |           |

    When Ann catches up on the group "Crew"
    And Erin catches up on the group "Crew"
    And Bob leaves the group "Crew"
    And the queues have drained
    And Alice says in the group "Crew": "Three of us, then."
    And the queues have drained
    Then for Alice the group "Crew" reads:
      | text                    | delivered | read |
      | (added Alice, Ann, Bob) |           |      |
      | Here is the route.      | 3         | 2    |
      | Erin knows that road.   |           |      |
      | (added Erin)            |           |      |
      | (left Bob)              |           |      |
      | Three of us, then.      | 2         | 0    |
    And everyone's chats are:
      | person           | chat | members          | messages | unread |
      | Alice, Ann, Erin | Crew | Alice, Ann, Erin | 3        | 1      |
      | Bob              | Crew | Alice, Ann, Erin | 2        | 1      |
    And it is refused with 403 not_a_member when Bob says in the group "Crew": "Wait for me."
    And no request to example.com has contained:
      | Three of us, then. |
    And nobody sees anything

  Scenario: A Domain without chat is reported to the author, and to nobody else
    When Alice starts the group "Plans" with Ann, Bob and Tess
    And the queues have drained
    Then for Alice the group "Plans" reads:
      | text                          |
      | (added Alice, Ann, Bob, Tess) |
      | (unsupported_chat: Tess)      |
      | (refused Tess)                |
    And for Ann and Bob the group "Plans" reads:
      | text                          |
      | (added Alice, Ann, Bob, Tess) |
      | (refused Tess)                |
    And the test peer has received nothing
    And nobody sees anything

  @serial @outage
  Scenario: Both begin a chat while their Domains cannot meet, for more than an hour
    Given example.com goes down
    When Alice says to Bob: "Are you there?"
    And 61 minutes pass
    Then within 15 minutes for Alice the chat with Bob reads:
      | text             | delivered |
      | Are you there?   | 0         |
      | (timed_out: Bob) |           |

    When 103mail.com goes down
    And example.com comes back
    And Bob says to Alice: "We were offline."
    And 103mail.com comes back
    Then within 15 minutes for Bob the chat with Alice reads:
      | from  | text             | delivered |
      | Alice | Are you there?   |           |
      | Bob   | We were offline. | 1         |

    When Bob catches up on the chat with Alice
    And the queues have drained
    Then for Alice the chat with Bob reads:
      | text             | delivered | read |
      | Are you there?   | 1         | 1    |
      | (timed_out: Bob) |           |      |
      | We were offline. |           |      |
    And everyone's chats are:
      | person | chat       | messages | unread |
      | Alice  | with Bob   | 2        | 1      |
      | Bob    | with Alice | 2        | 0      |
    And nobody sees anything
