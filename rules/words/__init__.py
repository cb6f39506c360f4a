"""Shots, games and scores in the players' words."""
