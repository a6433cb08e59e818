car_fit <- function(...) {
  impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2)), n0 = c(2, 10), ...)
}

birth_fit <- function() {
  impreg(bwt ~ smoke + lwt + factor(race), MASS::birthwt,
    mean = list(smoke = c(-250, -150)), sd = list(smoke = c(50, 150))
  )
}

# What a new R process would see: neither the rows nor the Python object.
revived <- function(fit) {
  unserialize(serialize(fit, NULL))
}

expect_refusal <- function(code, message) {
  testthat::expect_error(code, message, class = "impreg_error")
}

# Every element on its own, where expect_equal() would average over them.
expect_close <- function(actual, expected, tolerance = 1e-9) {
  actual <- as.vector(as.matrix(actual))
  expected <- as.vector(as.matrix(expected))
  scale <- pmax(abs(expected), 1e-3 * median(abs(expected), na.rm = TRUE))
  gap <- max(abs(actual - expected) / scale, na.rm = TRUE)
  testthat::expect_lt(if (identical(is.na(actual), is.na(expected))) gap else Inf, tolerance)
}
