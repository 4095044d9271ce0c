"""Accounts, tokens and rates."""
