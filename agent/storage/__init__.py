"""What people made, in SQLite or PostgreSQL: conversations, lessons, failures and accounts."""
