"""The HTTPS port that browsers insist on before they let a page use a phone's camera."""
