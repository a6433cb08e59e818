no_prior <- function(model, key, ...) impreg(model, mean = setNames(list(0), key), n0 = 0, ...)

expect_own_interval <- function(model, key, own = confint(model)) {
  found <- confint(no_prior(model, key))
  expect_equal(unname(found), unname(as.matrix(own)[rownames(found), , drop = FALSE]))
}

trial <- function(events, size) {
  glm(cbind(events, size - events) ~ t, binomial, data.frame(t = 1:0, events, size))
}
standard <- impreg_prior(list(t = 0), sd = list(t = 1))

test_that("sparse and separated trials follow their likelihood", {
  sparse <- impreg(trial(c(1, 9), c(59, 56)), prior = standard)
  expect_lt(max(abs(confint(sparse, "t") - c(-2.6709, -0.2224))), 1e-3)
  expect_identical(nobs(sparse), 115L)
  none <- trial(c(0, 8), c(100, 100))
  separated <- update(impreg(none), prior = standard)
  expect_lt(max(abs(confint(separated, "t") - c(-2.9927, -0.2960))), 1e-3)
  expect_equal(confint(unserialize(serialize(separated, NULL))), confint(separated))
  expect_equal(confint(separated, exponentiate = TRUE), exp(confint(separated)))
  expect_output(print(separated, exponentiate = TRUE), "below 1")
  expect_equal(confint(impreg(none, prior = standard, vcov = vcov)), confint(separated))
  expect_error(impreg(none, prior = standard, vcov = diag(2)), "separation", class = "impreg_error")
  expect_error(update(separated, . ~ 1), "Change that model")
})

test_that("probit and cloglog models are followed where glm.fit() alone goes astray", {
  log_likelihoods <- list(
    probit = function(predictor, y) pnorm((2 * y - 1) * predictor, log.p = TRUE),
    cloglog = function(predictor, y) ifelse(y == 1, log(-expm1(-exp(predictor))), -exp(predictor))
  )
  values <- seq(-4, 5, 0.2)
  for (link in names(log_likelihoods)) {
    for (seed in 1:3) {
      set.seed(seed)
      rows <- data.frame(t = 0:1, z = rnorm(20), g = factor(rep_len(1:3, 20)))
      rows$y <- rbinom(20, 1, plogis(2 * rows$t + rows$z - 1))
      free <- model.matrix(~ z + g, rows)
      heights <- vapply(values, FUN.VALUE = 0, function(value) {
        loss <- function(b) -sum(log_likelihoods[[link]](free %*% b + value * rows$t, rows$y))
        -nlminb(numeric(4), loss)$objective
      })
      model <- suppressWarnings(glm(y ~ t + z + g, binomial(link), rows, maxit = 200))
      expected <- weighted.mean(values, exp(heights - values^2 / 2))
      expect_lt(abs(coef(impreg(model, prior = standard))[["t", 1L]] - expected), 2e-3)
    }
  }
})

test_that("Cox models match their own refits on a grid", {
  library(survival)
  rows <- transform(heart[1:70, ], held = as.numeric(transplant))
  values <- seq(-4, 4, 0.1)
  for (case in list(
    list(Surv(stop, event) ~ age + strata(surgery), "efron"),
    list(Surv(start, stop, event) ~ age, "breslow"),
    list(Surv(ceiling(stop / 50), event) ~ age, "exact")
  )) {
    heights <- vapply(values, FUN.VALUE = 0, function(value) {
      shifted <- update(case[[1L]], bquote(. ~ . + offset(.(value) * held)))
      coxph(shifted, rows, ties = case[[2L]])$loglik[[2L]]
    })
    masses <- exp(heights - max(heights) - values^2 / 2)
    model <- coxph(update(case[[1L]], . ~ . + held), rows, ties = case[[2L]], model = TRUE)
    fit <- impreg(model, mean = list(held = 0), sd = list(held = 1))
    expect_lt(abs(coef(fit)[["held", 1L]] - weighted.mean(values, masses)), 1e-3)
  }
  expect_output(print(update(fit, n0 = 5)), "worth 5 events")
})

test_that("a Cox model of three events is followed, though it is separated or nearly so", {
  library(survival)
  set.seed(68)
  separated <- data.frame(time = 1:12, y = c(1, 1, 1, rep(0, 9)), t = c(1, 0, 1, rep(0:1, 4), 0))
  separated$z <- c(3, 2, 1.9, 1.95, rnorm(8))
  nearly <- data.frame(
    time = c(7, 7, 8, 9, 9, 12, 13, 13, 14, 14, 15, 21), y = as.numeric(1:12 %in% c(2, 7, 10)),
    t = c(0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 1, 1)
  )
  groups <- c(3, 2, 1, 2, 3, 2, 1, 2, 3, 1, 1, 3)
  nearly$z <- cbind(
    c(-5.3, 30, 38.8, 39, 13.2, -37.2, 42.6, -144.1, -6.2, 46.1, -26.9, 15.2),
    groups == 2, groups == 3
  )
  values <- seq(-4, 4, 0.2)
  for (rows in list(separated, nearly)) {
    heights <- suppressWarnings(vapply(values, FUN.VALUE = 0, function(value) {
      coxph(Surv(time, y) ~ z + offset(value * t), rows, iter.max = 50)$loglik[[2L]]
    }))
    model <- suppressWarnings(coxph(Surv(time, y) ~ t + z, rows, model = TRUE))
    expected <- weighted.mean(values, exp(heights - values^2 / 2))
    expect_lt(abs(coef(impreg(model, prior = standard))[["t", 1L]] - expected), 2e-3)
  }
})

test_that("each class that takes the normal approximation gives its own Wald interval", {
  counts <- MASS::glm.nb(Days ~ Sex + Age, MASS::quine)
  expect_own_interval(counts, "Age", confint.default(counts))
  robust <- survival::coxph(survival::Surv(time, status) ~ sex + age, survival::lung, robust = TRUE)
  expect_own_interval(robust, "sex")
  mixed <- lme4::lmer(Reaction ~ Days + (1 | Subject), lme4::sleepstudy)
  expect_own_interval(mixed, "Days", confint(mixed, method = "Wald"))
  sick <- cbind(incidence, size - incidence) ~ period + (1 | herd)
  herds <- lme4::glmer(sick, lme4::cbpp, binomial)
  expect_own_interval(herds, "period", confint(herds, method = "Wald"))
  growth <- nlme::lme(distance ~ age + Sex, nlme::Orthodont, ~1)
  expect_own_interval(growth, "Sex", nlme::intervals(growth, which = "fixed")$fixed[, -2L])
  expect_own_interval(fixest::feols(mpg ~ wt + factor(am) | cyl, mtcars, ~carb), "factor(am)")
  expect_own_interval(fixest::fepois(carb ~ wt | cyl, mtcars), "wt")
  expect_own_interval(fixest::feols(mpg ~ i(cyl, ref = 6), mtcars), "i(cyl, ref = 6)")
  design <- survey::svydesign(~carb, weights = ~qsec, data = mtcars)
  expect_own_interval(survey::svyglm(mpg ~ wt + factor(am), design), "factor(am)")
  imputed <- with(mice::mice(mice::nhanes, seed = 1, printFlag = FALSE), lm(chl ~ age + bmi))
  pooled <- summary(mice::pool(imputed), conf.int = TRUE)
  expect_own_interval(imputed, "bmi", `rownames<-`(pooled[c("2.5 %", "97.5 %")], pooled$term))
})

test_that("a prior on a collinear coefficient is refused, though the model dropped a column", {
  cars <- transform(mtcars, twice = 2 * wt + 1)
  for (model in suppressMessages(list(
    survey::svyglm(mpg ~ wt + twice + hp, survey::svydesign(~1, weights = ~qsec, data = cars)),
    aov(mpg ~ wt + twice + hp, cars),
    fixest::feols(mpg ~ wt + twice + hp | cyl, cars),
    survival::coxph(survival::Surv(mpg) ~ wt + twice + hp, cars),
    lme4::lmer(mpg ~ wt + twice + hp + (1 | cyl), cars),
    fixest::feols(mpg ~ wt + twice + hp | cyl | disp ~ drat, cars),
    fixest::feols(mpg ~ wt + I(wt + am * qsec) + hp | am[qsec], cars),
    do.call(nlme::gls, list(mpg ~ wt + twice + hp, cars, control = list(singular.ok = TRUE))),
    suppressWarnings(MASS::polr(factor(gear) ~ wt + twice + hp, cars, Hess = TRUE)),
    glm(mpg ~ wt + I(wt + am) + hp, Gamma, cars, weights = 1 - am)
  ))) {
    expect_error(suppressWarnings(no_prior(model, "wt", vcov = vcov)), "are collinear")
    expect_s3_class(suppressWarnings(no_prior(model, "hp", vcov = vcov)), "impreg")
  }
})

sparse_rows <- function() {
  set.seed(1)
  rows <- data.frame(t = rbinom(120, 1, 0.5), z = rnorm(120), id = 1:12, time = rexp(120))
  transform(rows, y = rbinom(120, 1, 0.2), count = sample(3, 120, TRUE))
}

test_that("no model takes the normal approximation when an arm has no events", {
  library(survival)
  for (empty in 0:1) {
    rows <- transform(sparse_rows(), y = y * (t != empty))
    for (model in suppressMessages(suppressWarnings(list(
      glm(y ~ t + z, quasibinomial, rows), glm(y ~ t, binomial("log"), rows),
      lme4::glmer(y ~ t + (1 | id), rows, binomial),
      survey::svyglm(y ~ t + z, survey::svydesign(~id, weights = ~time, data = rows),
        family = quasibinomial
      ),
      coxph(Surv(time, y) ~ t + pspline(z), rows), survreg(Surv(time, y) ~ t, rows, robust = TRUE),
      coxph(Surv(time, y) ~ t + z + frailty(id), rows),
      coxph(Surv(time, y) ~ t + tt(z), rows, tt = function(x, t, ...) x * t, cluster = id),
      fixest::fepois(y ~ t + z | count, rows), fixest::feglm(y ~ t | count, rows, binomial, ~id),
      do.call(fixest::fepois, list(y ~ t | count, rows, vcov = ~id, lean = TRUE)),
      MASS::polr(factor(y * count) ~ t + z, rows, Hess = TRUE)
    )))) {
      expect_error(impreg(model, prior = standard), "separation", class = "impreg_error")
    }
  }
})

test_that("a model whose data have changed or gone is refused for that reason", {
  rows <- sparse_rows()
  cox <- survival::coxph(survival::Surv(time, y) ~ t + z, rows)
  kept <- update(cox, model = TRUE)
  expected <- confint(impreg(cox, prior = standard))
  logistic <- glm(y ~ t + z, binomial, rows, model = FALSE)
  rows <- rows[order(rows$time), ]
  expect_error(impreg(cox, prior = standard), "data have changed")
  expect_error(impreg(logistic, prior = standard), "data have changed")
  rm(rows)
  expect_error(impreg(cox, prior = standard), "model = TRUE")
  expect_equal(confint(impreg(kept, prior = standard)), expected)
})

test_that("a Cox model's frequency weights count as repeated rows", {
  rows <- sparse_rows()
  formula <- survival::Surv(time, y) ~ t
  weighted <- survival::coxph(formula, rows, count, ties = "breslow")
  long <- rows[rep(1:120, rows$count), ]
  repeated <- survival::coxph(formula, long, ties = "breslow")
  interval <- function(model) confint(impreg(model, mean = list(t = 0), n0 = 10))
  expect_equal(interval(weighted), interval(repeated), tolerance = 1e-5)
})

test_that("padded rows, an identity link and fixest's own matrix keep the Wald interval", {
  rows <- transform(sparse_rows(), z = replace(z, 1:9, NA))
  formula <- y ~ t + z + (1 | id)
  padded <- suppressMessages(lme4::glmer(formula, rows, binomial, na.action = na.exclude))
  expect_own_interval(padded, "t", confint(padded, method = "Wald"))
  risks <- glm(y ~ t, binomial("identity"), rows)
  expect_own_interval(risks, "t", confint.default(risks))
  panel <- fixest::feols(mpg ~ wt | cyl, mtcars)
  found <- confint(no_prior(panel, "wt", vcov = vcov(panel, cluster = ~carb)))
  expect_equal(c(found), unname(unlist(confint(panel, cluster = ~carb))))
})

test_that("a prior on a coefficient with one event is refused where there is no profile", {
  library(survival)
  fits <- function(rows) {
    design <- survey::svydesign(~id, weights = ~time, data = rows)
    suppressMessages(suppressWarnings(list(
      lme4::glmer(y ~ t + (1 | id), rows, binomial),
      survey::svyglm(y ~ t + z, design, family = quasibinomial),
      fixest::fepois(y ~ t | count, rows), coxph(Surv(time, y) ~ t + frailty(id), rows),
      survreg(Surv(time, y) ~ t, rows)
    )))
  }
  rows <- transform(sparse_rows(), y = as.numeric(seq_along(t) %% 5 < 2))
  for (model in fits(rows)) expect_no_warning(impreg(model, prior = standard))
  rows$y[rows$t == 1 & rows$y == 1][-1L] <- 0
  for (model in fits(rows)) {
    expect_error(impreg(model, prior = standard), "too few", class = "impreg_error")
    expect_warning(no_prior(model, "t"), "too few", class = "impreg_warning")
  }
  expect_warning(impreg(coxph(Surv(time, y) ~ t, rows, cluster = id), prior = standard), "too few")
})

test_that("tiny amounts are not few events, and a tiny robust error does not hide one", {
  library(survival)
  rows <- sparse_rows()
  tiny <- glm(count / 1e7 ~ t + z, quasipoisson, rows)
  expect_no_warning(impreg(tiny, prior = standard))
  alone <- coxph(Surv(time, status) ~ factor(ph.ecog), lung, cluster = inst)
  expect_warning(no_prior(alone, "factor(ph.ecog)3"), "too few")
  expect_identical(nobs(impreg(glm(count * 1e8 ~ t, poisson, rows))), sum(rows$count) * 1e8)
})

test_that("n0 does not depend on how Poisson counts or weighted trials are laid out", {
  rows <- transform(sparse_rows(), weight = 0.7 + t)
  merged <- aggregate(cbind(count, time, y, size = 1) ~ t + weight, rows, sum)
  interval <- function(model) confint(impreg(model, mean = list(t = 1), n0 = 30), "t")
  formula <- count ~ t + offset(log(time))
  expect_identical(nobs(impreg(glm(formula, poisson, merged))), sum(rows$count))
  expected <- interval(glm(formula, poisson, rows))
  expect_equal(interval(glm(formula, poisson, merged)), expected, tolerance = 1e-4)
  rates <- suppressWarnings(glm(count / time ~ t, poisson, rows, time))
  expect_equal(interval(rates), expected, tolerance = 1e-4)
  suppressWarnings(expect_equal(
    interval(glm(cbind(y, size - y) ~ t, binomial, merged, weight)),
    interval(glm(y ~ t, binomial, rows, weight)),
    tolerance = 1e-4
  ))
})

test_that("cohorts are averaged as fixest averages them, and an ordinal link keeps its name", {
  model <- fixest::feols(y ~ x1 + sunab(year_treated, year) | id + year, fixest::base_stagg, ~id)
  expect_own_interval(model, "year::0")
  ranks <- MASS::polr(Sat ~ Infl, MASS::housing, Freq, Hess = TRUE, method = "cloglog")
  expect_output(print(impreg(ranks)), "cloglog link")
})

test_that("a separated coefficient with no prior has no posterior", {
  rows <- transform(sparse_rows(), y = y * t)
  for (model in suppressWarnings(list(
    glm(y ~ z + t, binomial, rows), glm(y ~ z + t, poisson, rows),
    survival::coxph(survival::Surv(time, y) ~ z + t, rows)
  ))) {
    fit <- impreg(model, mean = list(z = 0), sd = list(z = 1))
    expect_identical(names(which(!is.na(coef(fit)[, 1L]))), "z")
    expect_error(lincom(fit, "t"), "no posterior")
    expect_false(anyNA(coef(with_prior(fit, standard))))
  }
})
