"""What up.sh, run.sh, down.sh and check.sh do."""
