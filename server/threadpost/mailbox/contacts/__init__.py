"""The people that someone has had mail with, for completing addresses."""
