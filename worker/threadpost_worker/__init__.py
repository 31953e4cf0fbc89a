"""The worker: carries out the jobs that the server commits to its outbox."""
