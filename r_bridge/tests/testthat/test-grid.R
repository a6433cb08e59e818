for (name in names(model_grid)) {
  test_that(paste("with n0 = 0 the model", name, "is lm's"), {
    model <- eval(model_grid[[name]])
    aliased <- anyNA(coef(model))
    prior <- impreg_prior(setNames(list(c(-1, 1)), free_coefficient(model)), n0 = 0)
    call <- model$call
    call[[1L]] <- quote(impreg)
    call$prior <- prior
    expected <- cbind(coef(model), sqrt(diag(vcov(model))), confint(model))
    for (each in list(call, quote(impreg(model, prior = prior)))) {
      if (aliased) expect_warning(fit <- eval(each), "Collinear") else fit <- eval(each)
      table <- coef(summary(fit))[c("mean_lower", "ls_se", "ci_lower", "ci_upper")]
      expect_close(table, expected)
      expect_close(c(sigma(fit) / sigma(model), nobs(fit) / nobs(model)), c(1, 1))
      expect_true(identical(rownames(table), rownames(expected)) && cross_check(fit)$passed)
      if (aliased || is.null(call$data)) next
      rows <- eval(call$data)[rownames(model.frame(model))[c(1, 5, 9)], ]
      expect_close(
        predict(revived(fit), rows, "prediction", weights = 2)[-1L],
        suppressWarnings(predict(model, rows, interval = "prediction", weights = 2))
      )
    }
  })
}

test_that("random formulas are coded as model.matrix codes them", {
  set.seed(1)
  pick <- function(values) sample(c(values, NA), 300, TRUE, c(rep(20, length(values)), 1))
  data <- data.frame(
    y = rnorm(300), free = rnorm(300), x = rnorm(300), count = pick(1:9),
    flag = pick(c(TRUE, FALSE)), text = pick(c("b", "A", "c")),
    grade = ordered(pick(1:3)), group = factor(pick(1:2), 0:2)
  )
  variables <- c("x", "count", "flag", "text", "grade", "group", "poly(x, 2)")
  for (trial in 1:60) {
    terms <- replicate(sample(3, 1), {
      paste(sample(variables, sample(3, 1)), collapse = sample(c(":", ":", "*", "/"), 1))
    })
    formula <- reformulate(c("free", terms), "y", intercept = trial %% 2 == 0)
    check <- suppressWarnings(cross_check(impreg(formula, data, list(free = 0), 0)))
    expect_true(check$passed && check$max_relative_difference < 1e-9, label = deparse1(formula))
  }
})

test_that("two columns may share a name, as in lm", {
  data <- transform(mtcars, g = factor(am), g1 = hp)
  model <- lm(mpg ~ wt + g + g1, data)
  fit <- expect_silent(impreg(model, mean = list(wt = 0), n0 = 0))
  expect_close(confint(fit)[, 2], coef(model) + qt(0.975, 28) * sqrt(diag(vcov(model))))
})
