test_that("identifiers too long for a double stay apart", {
  set.seed(4)
  rows <- data.frame(unit = sample(30, 200, TRUE), x = rnorm(200), y = rnorm(200))
  rows$unit[1:5] <- NA
  rows$long <- bit64::as.integer64("100000000000000000") + rows$unit
  flat <- impreg_prior(list(x = 0), n0 = 0)
  fit <- impreg(y ~ x | long, rows, prior = flat, cluster = ~long)
  expect_equal(confint(fit), confint(impreg(y ~ x | unit, rows, prior = flat, cluster = ~unit)))
  expect_true(cross_check(fit)$passed)
})

test_that("instruments are refused by name", {
  flat <- impreg_prior(list(wt = 0), n0 = 0)
  expect_refusal(impreg(mpg ~ wt | cyl | hp ~ disp, mtcars, prior = flat), "or instruments")
})
