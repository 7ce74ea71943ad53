"""One module for each file of fitted weights. bench/fit.py runs them."""
