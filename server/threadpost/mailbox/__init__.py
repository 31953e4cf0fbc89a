"""What a person does with their own mail: listing, filing, fetching and following it."""
