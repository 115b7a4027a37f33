"""The papers' tables (`published/`) and the models built from them (`models/`, by `make artifacts`)."""
