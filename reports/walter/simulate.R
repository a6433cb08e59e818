# Prints simulated.csv: two correlated regressors, no intercept, and an error sd of 1.
set.seed(2007)
x1 <- round(rnorm(20), 2)
x2 <- round(0.6 * x1 + 0.8 * rnorm(20), 2)
z <- round(1.5 * x1 - 0.5 * x2 + rnorm(20), 2)
write.csv(data.frame(x1, x2, z), stdout(), row.names = FALSE)
