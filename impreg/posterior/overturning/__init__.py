"""Which priors would overturn a conclusion, and how much doubt it withstands."""
