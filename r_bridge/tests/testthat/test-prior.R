test_that("a range may be named lower and upper, and nothing else", {
  fit <- function(mean, n0 = c(2, 10)) coef(impreg(mpg ~ wt + hp, mtcars, mean, n0))
  expect_identical(fit(list(wt = c(upper = -2, lower = -6))), coef(car_fit()))
  expect_identical(fit(c(wt = -3L)), fit(list(wt = c(wt = -3))))
  expect_refusal(fit(list(wt = c(mean = -4, sd = 1))), "lower = , upper =")
  expect_refusal(fit(list(wt = c(lower = -4))), "lower = , upper =")
  expect_refusal(fit(list(wt = 0), c(a = 1, b = 2)), "n0")
})

test_that("a malformed prior is refused", {
  expect_refusal(impreg(mpg ~ wt, mtcars, sd = list(wt = 1)), "mean")
  expect_refusal(impreg_prior(list(c(1, 2)), 1), "a name for each")
  expect_refusal(impreg_prior(list(x = 1, x = 2), 1), "twice")
  expect_refusal(impreg_prior(list(x = NA), 1), "number")
  expect_refusal(impreg_prior(list(x = NA_integer_), 1), "x")
  expect_refusal(impreg_prior(list(x = 1:3), 1), "range")
  expect_refusal(impreg_prior(list(x = c(2, 1)), 1), "x")
  expect_refusal(impreg_prior(list(x = 1)), "n0")
  expect_refusal(car_fit(prior = impreg_prior(list(wt = 1), 1)), "not both")
})

test_that("a precision matrix gives the conjugate posterior, and is matched by name", {
  precision <- matrix(c(2, 5, 5, 300), 2, dimnames = rep(list(c("wt", "hp")), 2))
  design <- as.matrix(mtcars[c("wt", "hp")])
  expected <- solve(
    crossprod(design) + 3 * precision, crossprod(design, mtcars$mpg) + 3 * precision %*% c(1, 0)
  )
  fit <- impreg(mpg ~ 0 + wt + hp, mtcars, list(hp = 0, wt = 1), 3, precision = precision)
  expect_close(coef(fit)[, "lower"], expected)
  expect_close(coef(update(fit, mean = list(wt = 1, hp = 0)))[, "lower"], expected)
  single <- impreg(mpg ~ 0 + wt, mtcars, list(wt = 1), 3, precision = 2)
  expect_close(coef(single)[1], with(mtcars, (sum(wt * mpg) + 6) / (sum(wt^2) + 6)))
})

test_that("an earlier study's interval becomes a mean and standard deviations", {
  prior <- prior_from_interval(list(wt = c(-6, -2)), weight = c(0.25, 1), source = "A trial")
  expect_equal(range(prior$mean$wt), c(-4, -4))
  expect_equal(prior$sd$wt, c(2, 4) / qnorm(0.975))
  expect_output(print(prior), "A trial")
  earlier <- confint(lm(mpg ~ wt, mtcars))
  expect_equal(prior_from_interval(earlier)$mean$wt[1], mean(earlier["wt", ]))
  expect_equal(prior_from_interval(list(wt = earlier["wt", ]))$mean$wt[1], mean(earlier["wt", ]))
})

test_that("the inverse gamma gives Zellner's unit-information posterior", {
  slopes <- setNames(rep(0, 6), names(attitude)[-1])
  fit <- impreg(rating ~ ., attitude, slopes, n0 = 1, sigma = inverse_gamma(0, 0))
  row <- summary(revived(fit))$coefficients["complaints", c("mean_lower", "sd_upper")]
  expect_close(row, c(0.59340736, 0.1524868), 1e-6)
  expect_identical(as.data.frame(update(fit, n0 = 1)), as.data.frame(fit))
})
