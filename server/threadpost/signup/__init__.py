"""What a real email address makes possible: sign-up, password reset and notifications."""
