"""What every feature stands on: settings, time, names, errors and the database."""
