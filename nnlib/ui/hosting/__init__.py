"""All that exists because the server is small."""
