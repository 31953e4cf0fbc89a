"""Every route and command, on a large data set and on one a tenth of its size."""
