"""What must hold before a model's query is shown as an answer."""
