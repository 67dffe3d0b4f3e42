"""How good a model is: the five task types of Baroni, Dinu & Kruszewski 2014, and prediction."""
