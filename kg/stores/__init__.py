"""Running queries, on the embedded store or an endpoint."""
