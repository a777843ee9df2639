"""The bundled training recipes."""
