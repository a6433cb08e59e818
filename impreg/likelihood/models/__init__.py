"""Models that other packages have fitted: their estimates, and their profile likelihoods."""
