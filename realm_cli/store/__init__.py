"""What lives in `.realm/`: SQLite, the neighbour graph and traces."""
