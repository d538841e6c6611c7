"""The games that users and their bots step through, one decision at a time."""
