"""Makes the two networks in vision/model from a seed. Nothing here is installed, and no photograph is used."""
