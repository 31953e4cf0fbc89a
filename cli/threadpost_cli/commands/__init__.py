"""One module for each command or group. They import the server only when they run."""
