"""What steps are made of. Nothing here imports the product or opens its database."""
