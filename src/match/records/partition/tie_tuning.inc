// Written by bench/fit.py.
.bits_by_chance = 40.00F,
.vote_of_key = 48.00F,
.share_inside = 0.30F,
.lead_of_best = 8.00F,
.least_firm = 192.00F,
.least_tied = 32.00F,
.most_ties = 4.00F,
