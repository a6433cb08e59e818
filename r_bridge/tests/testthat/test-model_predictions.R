set.seed(3)
rows <- data.frame(t = rbinom(200, 1, 0.5), z = rnorm(200), id = 1:20, time = rexp(200) + 0.2)
rows <- transform(rows,
  g = sample(letters[1:3], 200, TRUE), y = rbinom(200, 1, 0.4), count = rpois(200, 2 * time)
)
new <- data.frame(t = 1:0, z = c(-1, 2), time = c(3, 50), row.names = c("u", "v"))
new$g <- c("c", "b")
flat <- function(model) impreg(model, mean = list(t = 0), n0 = 0)

test_that("a glm's predictions are its own, with its factors, bases and offsets", {
  for (model in list(
    glm(cbind(count, 3) ~ t * g + poly(z, 2), quasibinomial("probit"), rows),
    glm(count ~ t + g + offset(log(time)), quasipoisson, rows, contrasts = list(g = "contr.sum")),
    glm(count ~ t + scale(z), quasipoisson, rows, offset = log(time)),
    glm(time ~ t + g, Gamma, rows)
  )) {
    fit <- flat(model)
    own <- predict(model, new, se.fit = TRUE)
    ends <- own$fit + outer(own$se.fit, qt(c(0.025, 0.975), df.residual(model)))
    ends <- t(apply(model$family$linkinv(ends), 1L, sort))
    found <- predict(fit, new, type = "response")
    expect_equal(as.matrix(found[c("ci_lower", "ci_upper")]), ends, ignore_attr = TRUE)
    expect_equal(found$median_upper, unname(predict(model, new, type = "response")))
    expect_equal(predict(fit)$mean_lower, unname(predict(model)))
    path <- tempfile(fileext = ".json")
    save_fit(fit, path)
    for (restored in list(load_fit(path), unserialize(serialize(fit, NULL)), update(fit, n0 = 0))) {
      expect_equal(predict(restored, new, type = "response"), found)
    }
  }
  expect_error(predict(fit, transform(new, g = "d")), "never saw")
  ready <- data.frame(`(Intercept)` = 1, t = 1:0, gb = 0:1, gc = 1:0, check.names = FALSE)
  expect_equal(predict(fit, ready)$mean_lower, unname(own$fit))
})

test_that("other classes predict as they do themselves", {
  design <- survey::svydesign(~id, weights = ~time, data = rows)
  for (model in suppressWarnings(list(
    MASS::glm.nb(count ~ t + g + offset(log(time)), rows),
    survey::svyglm(y ~ t + g, design, family = quasibinomial),
    fixest::fepois(count ~ t + g + log(time), rows),
    survival::survreg(survival::Surv(time, y) ~ t + g, rows),
    do.call(nlme::gls, list(count ~ t + log(time), rows))
  ))) {
    found <- predict(flat(model), new, type = "response")
    expect_equal(found[[1L]], as.vector(predict(model, new, type = "response")))
  }
  formula <- count ~ t + g + poly(z, 2) + offset(log(time)) + (1 | id)
  mixed <- suppressMessages(lme4::glmer(formula, rows, poisson))
  expect_warning(predict(flat(mixed), new), "random effects of 0")
  expect_equal(
    predict(flat(mixed), new, type = "response", re.form = NA)$median_lower,
    unname(predict(mixed, new, type = "response", re.form = NA))
  )
  growth <- nlme::lme(count ~ t + g, rows, ~ 1 | id)
  found <- predict(flat(growth), rows[1:9, ], re.form = ~0)
  expect_equal(found$mean_lower, as.vector(predict(growth, rows[1:9, ], level = 0)))
})

test_that("imputations share a coding unless each has learnt its own", {
  gaps <- transform(rows[c("t", "z", "count")], z = replace(z, 1:30, NA))
  imputed <- mice::mice(gaps, m = 2, seed = 1, printFlag = FALSE)
  analyses <- with(imputed, lm(count ~ t + I(z^2)))
  own <- rowMeans(sapply(analyses$analyses, predict, new))
  expect_equal(predict(flat(analyses), new)$mean_lower, unname(own))
  curved <- with(imputed, lm(count ~ t + poly(z, 2)))
  expect_error(predict(flat(curved), new), "for each coefficient")
})

test_that("a prediction that would lack a part of the model is refused, also from a file", {
  path <- tempfile(fileext = ".json")
  for (case in list(
    list(fixest::feols(z ~ t | id, rows), "absorbed effects"),
    list(fixest::fepois(count ~ t, rows, offset = ~ log(time)), "an offset"),
    list(survival::coxph(survival::Surv(time, y) ~ t, rows), "a baseline hazard"),
    list(MASS::polr(factor(g) ~ t, rows, Hess = TRUE), "cut points")
  )) {
    save_fit(flat(case[[1L]]), path)
    expect_error(predict(flat(case[[1L]]), new), case[[2L]])
    expect_error(predict(load_fit(path), new), case[[2L]])
  }
})

test_that("a saved fit keeps the formula's constants, and none of its rows", {
  fitted_to <- function(size) {
    centre <- 3
    t <- rep_len(0:1, size)
    z <- rnorm(size)
    flat(glm(rpois(size, 2) ~ t + I(z - centre), quasipoisson, subset = z > 0))
  }
  saved <- serialize(fitted_to(20000), NULL)
  expect_lt(length(saved), 20000)
  expect_false(anyNA(predict(unserialize(saved), new)))
})
