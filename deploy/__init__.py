"""What a Domain is deployed with, and the services that surround it in the story stack."""
