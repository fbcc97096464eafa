"""The API generator. reader.py describes the spec that it reads."""
