test_that("a saved fit holds neither its rows nor its caller's variables", {
  analyse <- function(rows, how) {
    bystander <- runif(1e5)
    data <- data.frame(x = runif(rows), y = runif(rows))
    z <- runif(rows)
    power <- 2
    lift <- function(value) value^power
    switch(how,
      formula = impreg(y ~ lift(x) + z, data, list(z = 0), 1, subset = x > 0.1),
      values = do.call(impreg, list(y ~ lift(x) + z, data, list(z = 0), 1, weights = z)),
      lm = impreg(lm(y ~ lift(x) + z, data), mean = list(z = 0), n0 = 1)
    )
  }
  rows <- data.frame(x = 1:2, z = 3:4)
  for (how in c("formula", "values", "lm")) {
    fit <- analyse(2e4, how)
    expect_lt(length(serialize(fit, NULL)), 5e4)
    expect_identical(predict(revived(fit), rows), predict(fit, rows))
    expect_refusal(model.frame(revived(fit)), "holds no rows")
  }
})

test_that("rows reach a saved fit neither through a list nor as an argument's values", {
  from_list <- function() {
    held <- list(y = runif(2e4), x = runif(2e4))
    impreg(held$y ~ held$x, mean = list(`held$x` = 0), n0 = 1)
  }
  expect_lt(length(serialize(from_list(), NULL)), 5e4)
  shift <- rep(c(123.456, 654.321), 16)
  fit <- do.call(impreg, list(mpg ~ wt, mtcars, list(wt = 0), 1, offset = shift, subset = 4:30))
  expect_length(grepRaw("123.45|4:30", serialize(fit, NULL)), 0L)
})

test_that("a saved fit does not take other data of the same name for its own", {
  fit <- revived(car_fit())
  expect_identical(nrow(model.frame(fit)), 32L)
  environment(fit$terms)$mtcars <- within(mtcars, mpg <- rev(mpg))
  expect_refusal(predict(fit), "no longer finds")
})

test_that("a fit saved in format 1 still answers", {
  fit <- readRDS(test_path("fixtures", "format-1.rds"))
  fresh <- impreg(mpg ~ poly(hp, 2) + wt + factor(cyl), mtcars, list(wt = c(-6, -2)), c(2, 10))
  expect_close(confint(fit), confint(fresh))
  expect_close(predict(fit, mtcars[1:3, ]), predict(fresh, mtcars[1:3, ]))
  expect_identical(update(fit, evaluate = FALSE)$sigma, "residuals")
  fit$format <- 99L
  expect_refusal(coef(fit), "format 99")
})

test_that("sd fits saved in format 1 keep their numbers, and show the settings that give them", {
  saved <- readRDS(test_path("fixtures", "format-1-sd.rds"))
  for (name in names(saved$fits)) {
    fit <- saved$fits[[name]]
    expect_identical(fit$prior$vary, "together")
    expect_identical(fit[["prior"]], fit$prior)
    settings <- list(vary = "together", sigma = "residuals")
    expect_identical(as.list(getCall(fit))[names(settings)], settings)
    expect_identical(update(fit, evaluate = FALSE)$vary, "together")
    for (same in list(fit, update(fit), with_prior(fit, fit$prior), eval(fit$call))) {
      expect_equal(as.data.frame(same)[names(saved$tables[[name]])], saved$tables[[name]])
    }
  }
  today <- update(saved$fits$rows, vary = "separately", sigma = NULL)
  expect_close(confint(today, "wt"), c(-5.23450, 0.23727), 1e-4)
})

test_that("a fit saved in format 2 still answers", {
  fit <- readRDS(test_path("fixtures", "format-2.rds"))
  prior <- prior_from_interval(list("wt - hp" = c(-6, -2)), weight = c(0, 0.5), source = "A study")
  expect_equal(fit$prior, prior)
  expect_close(confint(fit), confint(impreg(mpg ~ wt + hp, mtcars, prior = prior)), 1e-6)
})

test_that("JSON reloads to the same answers, and Python predicts from R's recipe", {
  formula <- mpg ~ poly(hp, 2) + splines::ns(disp, 3) + scale(qsec) + wt + cyl + manual + engine +
    offset(drat)
  fit <- impreg(formula, gappy, list(wt = c(-6, -2)), sd = list(wt = 1:2))
  loaded <- load_fit(save_fit(fit, tempfile(fileext = ".json")))
  expect_identical(as.data.frame(loaded), as.data.frame(fit))
  expect_close(predict(loaded, gappy), predict(fit, gappy), 1e-12)
  expect_identical(coef(update(loaded, n0 = 3)), coef(update(fit, n0 = 3)))
  expect_refusal(update(loaded, . ~ wt), "no data")
  expect_refusal(load_fit(tempfile()), "file")
})
