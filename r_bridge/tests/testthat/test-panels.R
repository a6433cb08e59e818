panel_rows <- function() {
  set.seed(4)
  rows <- data.frame(unit = sample(90, 400, TRUE), year = sample(8, 400, TRUE), x = rnorm(400))
  rows$name <- paste("person", rows$unit)
  rows$state <- factor(rows$unit %/% 5)
  rows$firm <- replace(sample(letters, 400, TRUE), 1:20, NA)
  rows$kind <- sample(c("a", "b", "c"), 400, TRUE)
  rows$w <- replace(runif(400), 30:40, 0)
  rows$y <- rows$x + sin(rows$unit) + rnorm(400) * (1 + abs(rows$x))
  rows
}

flat <- impreg_prior(list(x = 0), n0 = 0)

expect_as_fixest <- function(fit, peer) {
  expect_close(confint(fit), stats::confint(peer), 1e-7)
  testthat::expect_equal(nobs(fit), nobs(peer))
  testthat::expect_equal(df.residual(fit), fixest::degrees_freedom(peer, "t"))
}

test_that("absorbed effects and clusters are those of fixest", {
  rows <- panel_rows()
  formulas <- c(y ~ x + kind | name + year, y ~ x | unit + state^year, y ~ x | factor(unit) + firm)
  for (formula in formulas) {
    for (cluster in list(NULL, "state", ~ firm + name)) {
      fit <- impreg(formula, rows, prior = flat, weights = w, cluster = cluster)
      peer <- fixest::feols(
        formula, rows,
        weights = ~w, cluster = cluster, fixef.tol = 1e-11, notes = FALSE
      )
      expect_as_fixest(fit, peer)
      expect_true(cross_check(fit)$passed)
    }
  }
})

test_that("an lm takes robust and clustered errors, and keeps its rows", {
  rows <- panel_rows()
  model <- lm(y ~ x + kind, rows, subset = year > 2)
  fit <- impreg(model, prior = flat, vcov = "HC3")
  expect_close(summary(fit)$coefficients$ls_se, sqrt(diag(sandwich::vcovHC(model))))
  expect_equal(sigma(fit), sigma(model))
  expect_equal(cross_check(fit)$robust_against, "sandwich")
  expect_silent(fit <- impreg(model, prior = flat, cluster = ~firm))
  peer <- fixest::feols(y ~ x + kind, rows[rows$year > 2, ], cluster = ~firm, notes = FALSE)
  expect_as_fixest(fit, peer)
  expect_equal(nrow(predict(fit, rows[1:3, ])), 3L)
  rows$y <- rev(rows$y)
  expect_refusal(impreg(model, prior = flat, cluster = "firm"), "have changed")
})

test_that("a panel fit is updated, saved and checked like any other", {
  rows <- panel_rows()
  fit <- impreg(y ~ x | name, rows, prior = flat, cluster = ~state)
  expect_equal(deparse(formula(update(fit, . ~ . + kind))), "y ~ x + kind | name")
  expect_equal(deparse(formula(update(fit, . ~ . | . + year - name))), "y ~ x | year")
  expect_equal(df.residual(update(fit, cluster = "year")), 7)
  expect_equal(coef(revived(fit)), coef(fit))
  expect_true(cross_check(revived(fit), rows)$passed)
  expect_false(any(grepl("person", rawToChar(serialize(fit, NULL, ascii = TRUE)))))
  dotted <- impreg(y ~ . | name, rows[c("y", "x", "name")], prior = flat, cluster = NULL)
  expect_equal(rownames(coef(dotted)), "x")
})

test_that("what panels cannot do is refused", {
  rows <- panel_rows()
  expect_refusal(predict(impreg(y ~ x | unit, rows, prior = flat)), "need the absorbed effects")
  expect_refusal(impreg(y ~ x + (1 | unit) | year, rows, prior = flat), "no random effects")
  expect_refusal(impreg(y ~ x | unit | year, rows, prior = flat), "cannot be a term")
  expect_refusal(impreg(y ~ x | unit[w], rows, prior = flat), "cannot be absorbed")
  expect_refusal(impreg(y ~ 1 | unit, rows, prior = flat), "absorb the intercept")
  expect_refusal(impreg(y ~ x, rows, prior = flat, cluster = rows$unit), "one or two columns")
  expect_refusal(impreg(y ~ x, rows, prior = flat, cluster = unit), "in quotes")
  expect_refusal(impreg(y ~ x, rows, prior = flat, cluster = "unt"), "unt")
  expect_refusal(impreg(y ~ x, rows, prior = flat, vcov = "HC9"), "must be")
  expect_refusal(impreg(y ~ x, rows, prior = flat, vcov = "HC1", cluster = "unit"), "not both")
  model <- glm(y ~ x, data = rows)
  expect_refusal(impreg(model, prior = flat, vcov = "HC1"), "are for least squares")
})
