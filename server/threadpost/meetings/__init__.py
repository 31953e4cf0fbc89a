"""Meetings: revisions by their organizer, answers by their attendees, and agendas."""
