birth_model <- function() lm(bwt ~ smoke + lwt + factor(race), MASS::birthwt)

test_that("a fit needs no prior, however it is made", {
  births <- MASS::birthwt
  model <- lm(bwt ~ smoke + lwt, births)
  fits <- list(
    impreg(model),
    impreg(bwt ~ smoke + lwt, births),
    impreg(model.frame(model)),
    impreg(model, vcov = "HC3"),
    impreg(model, vcov = vcov),
    impreg(bwt ~ smoke + lwt | race, births, cluster = ~age),
    from_estimates(coef(model), vcov(model), nobs = 189, df = 186)
  )
  for (fit in fits) {
    expect_null(fit$prior)
    expect_null(fit$n0)
    for (text in list(capture.output(fit), capture.output(summary(fit)))) {
      expect_match(text, "smoke", all = FALSE)
      expect_no_match(paste(text, collapse = " "), "under every prior")
    }
    expect_identical(breakdown(revived(fit)), breakdown(fit))
    expect_lt(confint(update(fit, mean = list(smoke = 0), sd = list(smoke = 500)), "smoke")[2L], 0)
  }
})

test_that("the tables of a fit with no prior are its breakdown", {
  fit <- impreg(birth_model())
  expected <- breakdown(fit, level = 0.9, threshold = -50)
  expect_identical(coef(summary(fit, 0.9, -50)), expected)
  expect_identical(tidy(fit, conf.level = 0.9, threshold = -50)$sceptic_sd, expected$sceptic_sd)
  expect_named(as.data.frame(fit), c("term", names(expected)))
  expect_identical(lapply(glance(fit), is.numeric), lapply(glance(birth_fit()), is.numeric))
  expect_identical(glance(fit)$proven, NA)
  expect_equal(glance(fit)$sigma, sigma(birth_model()))
})

test_that("a question that needs a prior names update", {
  fit <- impreg(birth_model())
  questions <- alist(
    coef(fit), confint(fit), predict(fit), predict(fit, MASS::birthwt), prior_summary(fit),
    prior_sensitivity(fit), joint_conflict(fit), canonical(fit), lincom(fit, "smoke"),
    prior_lincom(fit, "smoke"), probability(fit, "smoke", 0), quantile(fit, "smoke"),
    extreme_prior(fit, "smoke", "ci_upper"), tipping(fit, "smoke"), s_values(fit),
    plot(fit, "strength")
  )
  for (question in questions) expect_refusal(eval(question), "needs a prior.* update\\(fit")
})

test_that("update gives a prior and takes it away", {
  bare <- impreg(bwt ~ smoke + lwt + factor(race), MASS::birthwt)
  given <- update(bare, mean = list(smoke = c(-250, -150)), sd = list(smoke = c(50, 150)))
  expect_identical(coef(given), coef(birth_fit()))
  for (taken in list(update(given, prior = NULL), with_prior(given, NULL))) {
    expect_null(taken$prior)
    expect_identical(taken$call, bare$call)
  }
  expect_null(update(given, . ~ . - lwt, prior = NULL)$prior)
  expect_identical(nrow(breakdown(update(bare, . ~ . - lwt))), 4L)
  expect_identical(sigma(update(bare, sigma = 700)), 700)
  expect_refusal(update(bare, sd = list(smoke = 100)), "mean needs")
})

test_that("a fit with no prior plots, reports, saves and is cross-checked", {
  fit <- impreg(bwt ~ smoke + lwt, MASS::birthwt)
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_identical(plot(fit), plot(fit, "map"))
  expect_true(cross_check(fit)$passed)
  report <- write_report(with_cross_check(fit), tempfile(fileext = ".html"))
  for (path in c(report, save_fit(fit, tempfile(fileext = ".json")))) {
    expect_null(load_fit(path)$prior)
    expect_identical(breakdown(load_fit(path)), breakdown(fit))
  }
})
