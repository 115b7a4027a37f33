"""Figures and files for people, shared by the dashboard and the command line."""
