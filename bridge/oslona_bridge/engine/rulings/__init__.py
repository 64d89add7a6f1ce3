"""Questions put to the rules, and their rulings put into messages and words."""
