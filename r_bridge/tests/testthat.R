library(testthat)
library(impreg)

test_check("impreg")
