"""The learned first stage: two small networks that say what lies where. training/ makes them."""
