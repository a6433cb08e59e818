visits <- data.frame(day = as.Date("2020-01-01") + 0:11 * 30, x = c(3, 1, 4, 1, 5, 9))
visits$y <- sqrt(1:12) * 40 + visits$x
visits$time <- .POSIXct(as.double(visits$day) * 86400, "UTC")
visits$wait <- as.difftime(visits$x^2, units = "days")
flat <- impreg_prior(list(x = 0), 0)

expect_predicts <- function(fit, given, model, fitted_kind) {
  expect_close(predict(fit, given)$mean_lower, predict(model, fitted_kind), 1e-7)
}

reloaded <- function(fit) load_fit(save_fit(fit, tempfile(fileext = ".json")))

test_that("dates and times are taken as the kind that was fitted", {
  swapped <- transform(visits, day = time, time = day)
  zoned <- visits
  zoned$day <- zoned$time <- as.POSIXlt(visits$time, "Asia/Tokyo")
  for (term in c("%s", "as.numeric(%s)", "splines::ns(%s, 2)")) {
    for (formula in paste("y ~ x +", sprintf(term, c("day", "time")))) {
      model <- lm(as.formula(formula), visits)
      for (fit in list(impreg(formula, visits, flat), impreg(model, prior = flat))) {
        for (each in list(revived(fit), reloaded(fit))) {
          expect_predicts(each, swapped, model, visits)
          expect_predicts(each, zoned, model, visits)
        }
      }
    }
  }
})

test_that("a local time keeps its zone in R, and is refused where it would be read as UTC", {
  local <- transform(visits, time = .POSIXct(as.double(time) + 0:1 * 43200, "America/New_York"))
  utc <- transform(local, time = .POSIXct(as.double(time), "UTC"))
  formula <- y ~ x + format(time, "%p")
  expect_predicts(impreg(formula, local, flat), utc, lm(formula, local), local)
  fit <- impreg(y ~ x + factor(time), rbind(local, transform(local, x = x^2, y = y + 1:12)), flat)
  expect_refusal(predict(reloaded(fit), local), "time zone")
})

test_that("durations keep the unit that was fitted", {
  hours <- visits
  units(hours$wait) <- "hours"
  for (formula in c(y ~ x + wait, y ~ x + as.numeric(wait))) {
    fit <- impreg(formula, visits, flat)
    expect_predicts(fit, hours, lm(formula, visits), visits)
    expect_refusal(predict(fit, transform(visits, wait = day)), "held durations")
    expect_refusal(predict(reloaded(fit), hours), "durations")
  }
  stays <- transform(visits, end = time + x^2 * 40000)
  for (formula in c(y ~ x + I(end - time), y ~ x + as.numeric(end - time))) {
    expected <- fitted(lm(formula, stays))[5:6]
    for (fit in list(impreg(formula, stays, flat), impreg(lm(formula, stays), prior = flat))) {
      expect_close(predict(fit, stays[5:6, ])$mean_lower, expected)
    }
  }
})

test_that("a date is no substitute for a number", {
  fit <- impreg(y ~ as.numeric(x), visits, list(`as.numeric(x)` = 0), 0)
  expect_refusal(predict(fit, data.frame(x = visits$day)), "held numbers")
})

test_that("fits that did not record their kinds predict rightly or refuse", {
  old <- readRDS(test_path("fixtures", "format-1-times.rds"))
  swapped <- transform(visits, day = time, time = day)
  for (name in c("day", "time")) {
    model <- lm(reformulate(c("x", name), "y"), visits)
    expect_predicts(old[[name]], visits, model, visits)
    expect_predicts(old[[name]], swapped, model, visits)
    expect_refusal(predict(reloaded(old[[name]]), swapped), "does not record")
    numbers <- data.frame(lapply(visits, as.double))
    expect_predicts(reloaded(old[[name]]), numbers, model, visits)
  }
  expect_refusal(predict(old$wait, visits), "does not record")
  expect_predicts(old$wait, numbers, lm(y ~ x + wait, visits), visits)
  expect_refusal(predict(old$spline, swapped), "does not record")
  environment(old$spline$terms) <- environment()
  expect_predicts(old$spline, swapped, lm(y ~ x + splines::ns(time, 2), visits), visits)
})
